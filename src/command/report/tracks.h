/* What the report asks and says about tracks. */
#ifndef COMMAND_REPORT_TRACKS_H
#define COMMAND_REPORT_TRACKS_H

#include "command/report/report.h"

/* Gives the questions their tracks. With any selector but -r, they are skipped. */
void ask_about_tracks(const options *o, summed_question summed[REPORT_QUESTIONS]);

void say_tracks(report *r);
void caution_of_inlined_components(report *r);
void suggest_tracks(report *r);
bool add_sections_of_tracks(report *r);

#endif
