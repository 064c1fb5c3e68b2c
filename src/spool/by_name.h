/* Brings together the records that have one name, in order of a rank, with no table of names. */
#ifndef SPOOL_BY_NAME_H
#define SPOOL_BY_NAME_H

#include "spool/spool.h"

typedef struct {
    spool spool;
    buffer key;
} by_name;

void by_name_init(by_name *groups, pool *p);

/* The record's time and dur are not kept, and its blob comes back as the payload. */
bool by_name_add(by_name *groups, str name, uint64_t rank, record r);

/* The names come in an order that means nothing, but is the same in every run. */
bool by_name_open(by_name *groups, spool_cursor *c);

/* Of a record from that cursor. */
str by_name_name(const record *r);
str by_name_payload(const record *r);
uint64_t by_name_rank(const record *r);

#endif
