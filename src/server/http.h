/* The HTTP server of `view`, on libevent. A failure is that of the command line's job. */
#ifndef SERVER_HTTP_H
#define SERVER_HTTP_H

#include "command/view/served.h"

typedef struct http_server http_server;

/* Takes the port. NULL on failure. */
http_server *http_listen(const served_trace *s);

/* Prints the address, opens the browser, and answers until a signal ends it. */
bool http_serve(http_server *server);

/* Accepts NULL. */
void http_close(http_server *server);

#endif
