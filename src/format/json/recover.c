/* After broken JSON: gives up the item in progress, and hunts for the start of the next.
 *
 * No byte is read twice, so the time stays linear. An object that the hunt finds is on trial: it
 * counts only if it is a whole item, since args hold objects too. */
#include "format/json/state.h"

static void count_loss(json_reader *d)
{
    const bool in_item = d->place == PLACE_ITEMS && d->capture.active;
    warning_add(&d->tally->warnings, WARN_BROKEN_JSON,
                in_item ? d->capture.offset : d->tokens.token_offset);
    d->damaged = true;
}

void reader_resume_hunt(json_reader *d)
{
    d->place = PLACE_HUNTING;
    d->hunted = true;
    d->on_trial = d->capture.active = false;
    d->hunt_previous = '}';
    d->hunt_after_brace = false;
}

static void start_trial(json_reader *d)
{
    json_tokenizer_restart(&d->tokens, d->items_depth);
    d->place = PLACE_ITEMS;
    d->on_trial = true;
}

/* A line that is cut inside a string makes that string end at the next event's first quote. */
static bool swallowed_next_opening(const json_reader *d)
{
    if (d->last_token != JSON_STRING && d->last_token != JSON_KEY)
        return false;
    const str text = json_token_text(&d->tokens);
    return d->tokens.inside == INSIDE_NOTHING && str_ends(str_trim(text), "{");
}

static void replay_opening(json_reader *d)
{
    json_tokenizer *t = &d->tokens;
    const str rest = str_between(t->at, t->end);
    const uint64_t offset = json_tokenizer_offset(t);
    start_trial(d);
    json_tokenizer_push(t, STR("{\""), offset - 2);
    for (json_token token; (token = json_tokenizer_next(t)) != JSON_MORE;)
        reader_take_token(d, token);
    json_tokenizer_push(t, rest, offset);
}

/* Damage outside any array may still have events after it, unless they were read already. */
static bool choose_what_to_hunt(json_reader *d)
{
    if (d->place == PLACE_ITEMS)
        return !items_are_numbers(d->kind);
    if (reader_holds_events(d))
        return d->hunted;
    if (d->seen || d->is_summary)
        return false;
    reader_enter_items(d, ITEMS_EVENTS, 2);
    return true;
}

void reader_recover(json_reader *d)
{
    const json_tokenizer *t = &d->tokens;
    if (d->place == PLACE_END && !(d->hunted && reader_holds_events(d))) {
        d->trailing_offset = t->token_offset;
        d->place = PLACE_TRAILING;
        return;
    }
    const bool between_items =
        d->place == PLACE_ITEMS && t->depth == d->items_depth && t->inside == INSIDE_NOTHING;
    if (between_items && *t->at == '}' && reader_holds_events(d))
        warning_add(&d->tally->warnings, WARN_UNBALANCED_BRACKET, t->token_offset);
    else if (!d->on_trial && d->place != PLACE_END)
        count_loss(d);

    const bool swallowed = swallowed_next_opening(d);
    if (d->place == PLACE_START || !choose_what_to_hunt(d)) {
        d->place = PLACE_STOPPED;
        return;
    }
    reader_resume_hunt(d);
    if (swallowed)
        replay_opening(d);
}

void reader_hunt(json_reader *d)
{
    for (json_tokenizer *t = &d->tokens; t->at < t->end; t->at++) {
        const char c = *t->at;
        /* An item follows another item, opens its array, or starts a line. */
        if (c == '{' &&
            (d->hunt_previous == '}' || d->hunt_previous == '[' || d->hunt_previous == '\n' ||
             (d->hunt_previous == ',' && d->hunt_after_brace))) {
            start_trial(d);
            return;
        }
        if (c == '\n' ? d->hunt_previous != ':' : !is_json_space(c)) {
            d->hunt_after_brace = d->hunt_previous == '}';
            d->hunt_previous = c;
        }
    }
}

void reader_search_trailing_text(json_reader *d)
{
    if (!spot_trace(&d->trailing, str_between(d->tokens.at, d->tokens.end)))
        return;
    warning_add(&d->tally->warnings, WARN_SECOND_TRACE, d->trailing_offset);
    d->place = PLACE_STOPPED;
}
