#include "analysis/tasks/trigger.h"

#include "names/url.h"

#define NO_STEP ((task_step){.dur = -1, .end = INT64_MIN})

void task_trigger_begin(task_trigger *t, pool *p, int64_t task_dur)
{
    t->task_dur = task_dur;
    t->current = NO_STEP;
    t->kind_count = 0;
    t->time_in_steps = t->other_dur = 0;
    t->navigates = false;
    t->other_name.pool = t->text.pool = p;
}

static bool is_same_kind(const task_step *a, const task_step *b)
{
    return a->label == b->label && a->type == b->type;
}

/* Once there is no more room, a new kind takes the place of the lightest. */
static void end_step(task_trigger *t)
{
    const task_step *step = &t->current;
    if (step->dur < 0)
        return;
    t->time_in_steps = sum_capped(t->time_in_steps, step->dur);
    step_kind *lightest = t->kinds;
    for (step_kind *kind = t->kinds; kind < t->kinds + t->kind_count; kind++) {
        if (is_same_kind(&kind->longest, step)) {
            kind->total = sum_capped(kind->total, step->dur);
            kind->longest = step->dur > kind->longest.dur ? *step : kind->longest;
            return;
        }
        lightest = kind->total < lightest->total ? kind : lightest;
    }
    if (t->kind_count < MOST_STEP_KINDS)
        t->kinds[t->kind_count++] = (step_kind){*step, step->dur};
    else if (step->dur > lightest->total)
        *lightest = (step_kind){*step, step->dur};
}

static void add_other(task_trigger *t, const aggregator *agg, const slice *s)
{
    if (s->start < t->current.end || s->end - s->start <= t->other_dur)
        return;
    t->other_dur = s->end - s->start;
    t->other_script = s->classes & COMPILES_MODULE ? detail_of(s).frame : NO_ID;
    buffer_set(&t->other_name, trace_label_name(agg->trace, slice_of(s).label));
}

void task_trigger_add(task_trigger *t, const aggregator *agg, const slice *s)
{
    const int64_t dur = s->end - s->start;
    t->navigates |= (s->classes & COMMITS_NAVIGATION) && s->start >= t->current.end;
    if (!(s->classes & HAS_ACTIVITY)) {
        add_other(t, agg, s);
        return;
    }
    const slice_detail detail = detail_of(s);
    if (s->start >= t->current.end) {
        end_step(t);
        t->current =
            (task_step){slice_of(s).label.id, detail.text, dur, s->end, NO_ID, NAMELESS, -1};
    }
    if ((s->classes & IS_CALL) && dur > t->current.callee_dur) {
        t->current.callee = detail.frame;
        t->current.callee_label = slice_of(s).label.id;
        t->current.callee_dur = dur;
    }
}

static str in_plain_words(str name)
{
    static const char *const words[][2] = {
        {"TimerFire", "timer"},
        {"FireAnimationFrame", "animation frame"},
        {"FireIdleCallback", "idle callback"},
        {"RunMicrotasks", "microtasks"},
        {"EvaluateScript", "script"},
        {"v8.evaluateModule", "module"},
        {"v8.compileModule", "module compile"},
        {"HandlePostMessage", "message"},
        {"FunctionCall", "call"},
        {"v8.callFunction", "call"},
        {"CpuProfiler::StartProfiling", "profiler start-up"},

        /* The functions through which Node's loop calls a program. */
        {"processTimers", "timer"},
        {"processImmediate", "immediate"},
        {"processTicksAndRejections", "microtasks"},
        {"parserOnHeadersComplete", "request"},
        {"onStreamRead", "stream"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_is(name, words[i][0]))
            return str_of(words[i][1]);
    return name;
}

static cell trigger_cell(buffer *text, str cause, call_frame callee)
{
    const str target = str_is(callee.name, ANONYMOUS_NAME) ? url_short(callee.url) : callee.name;
    buffer_set(text, cause);
    if (target.len)
        buffer_printf(text, "%s%.*s", cause.len ? " > " : "", STR_ARG(target));
    return cell_text(buffer_str(text));
}

cell entry_of_loop(buffer *text, call_frame outermost, call_frame own)
{
    const str words = in_plain_words(outermost.name);
    return trigger_cell(text, str_equal(words, outermost.name) ? STR("") : words,
                        own.name.len ? own : outermost);
}

static cell step_cell(task_trigger *t, const aggregator *agg, const task_step *step)
{
    const str cause = step->type != NO_ID
                          ? dict_str(&agg->trace->texts, step->type)
                          : in_plain_words(trace_label_name(agg->trace, interned(step->label)));
    return trigger_cell(&t->text, cause,
                        called_frame(agg, interned(step->callee_label), step->callee));
}

cell task_trigger_end(task_trigger *t, const aggregator *agg, int64_t recorder_time)
{
    end_step(t);
    t->current = NO_STEP;
    /* The profiler's start hides inside whatever ran first. */
    if (recorder_time > t->task_dur / 2)
        return cell_text(in_plain_words(STR("CpuProfiler::StartProfiling")));
    step_kind heaviest = {.total = -1};
    for (size_t i = 0; i < t->kind_count; i++)
        heaviest = t->kinds[i].total > heaviest.total ? t->kinds[i] : heaviest;
    /* Most of the work of committing a navigation has no slice. */
    if (t->navigates && t->task_dur - t->time_in_steps > heaviest.total)
        return cell_text(STR("navigation"));
    /* The other slice may only be a wrapper of the steps. */
    const int64_t sliver = t->task_dur / 10;
    if (t->other_dur > sliver && t->other_dur - t->time_in_steps > heaviest.total)
        return trigger_cell(&t->text, in_plain_words(buffer_str(&t->other_name)),
                            t->other_script == NO_ID ? (call_frame){0}
                                                     : trace_frame(agg->trace, t->other_script));
    return heaviest.total >= sliver ? step_cell(t, agg, &heaviest.longest) : NULL_CELL;
}
