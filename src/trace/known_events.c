#include "trace/known_events.h"

#define SCRIPTING (ACTIVITY_SCRIPTING << ACTIVITY_SHIFT)
#define COLLECTING (ACTIVITY_GC << ACTIVITY_SHIFT)
#define RENDERING (ACTIVITY_RENDERING << ACTIVITY_SHIFT)
#define PAINTING (ACTIVITY_PAINTING << ACTIVITY_SHIFT)
#define LOADING (ACTIVITY_LOADING << ACTIVITY_SHIFT)
#define MESSAGING (ACTIVITY_MESSAGING << ACTIVITY_SHIFT)
#define SYSTEM (ACTIVITY_SYSTEM << ACTIVITY_SHIFT)
#define ROLE(name) (EVENT_##name << ROLE_SHIFT)
#define KNOWN(name, classes)                                                                       \
    {                                                                                              \
        name, sizeof(name) - 1, classes                                                            \
    }

/* What a prefix implies is added in prefix_classes(). */
static const struct {
    char name[55];
    uint8_t len;
    event_class classes;
} known[] = {
    KNOWN("RunTask", HOSTS_SCRIPT | IS_TASK | SYSTEM),
    KNOWN("ThreadControllerImpl::RunTask", IS_TASK),
    KNOWN("ThreadControllerImpl::DoWork", IS_TASK),
    KNOWN("TaskQueueManager::ProcessTaskFromWorkQueue", IS_TASK),
    KNOWN("CheckImmediate", IS_LOOP_PHASE | IS_LOOP_TURN),
    KNOWN("RunTimers", IS_LOOP_PHASE),
    KNOWN("Program", SYSTEM),
    KNOWN("CpuProfiler::StartProfiling", IS_PROFILER_START | SYSTEM),
    KNOWN("v8.parseOnBackground", IS_WAIT_EVENT | SYSTEM),
    KNOWN("V8.FinalizeDeserialization", SYSTEM),

    KNOWN("FunctionCall", IS_SCRIPT | HOSTS_SCRIPT | IS_CALL | RUNS_SCRIPT | SCRIPTING),
    KNOWN("EvaluateScript", IS_SCRIPT | HOSTS_SCRIPT | IS_CALL | RUNS_SCRIPT | SCRIPTING),
    KNOWN("EventDispatch", HOSTS_SCRIPT | IS_HANDLER | RUNS_SCRIPT | SCRIPTING),
    KNOWN("RunMicrotasks", IS_SCRIPT | HOSTS_SCRIPT | RUNS_SCRIPT | SCRIPTING),
    KNOWN("TimerFire", IS_WAIT_EVENT | HOSTS_SCRIPT | SCRIPTING),
    KNOWN("FireAnimationFrame", IS_WAIT_EVENT | HOSTS_SCRIPT | SCRIPTING),
    KNOWN("FireIdleCallback", IS_WAIT_EVENT | HOSTS_SCRIPT | SCRIPTING),
    KNOWN("RunPostTaskCallback", IS_WAIT_EVENT | HOSTS_SCRIPT | SCRIPTING),
    KNOWN("XHRLoad", HOSTS_SCRIPT | SCRIPTING),
    KNOWN("XHRReadyStateChange", HOSTS_SCRIPT | SCRIPTING),
    KNOWN("V8Console::runTask", HOSTS_SCRIPT | SCRIPTING),
    KNOWN("v8.compile", SCRIPTING),
    KNOWN("v8.evaluateModule", IS_SCRIPT | HOSTS_SCRIPT | SCRIPTING),
    KNOWN("v8.produceCache", SCRIPTING),
    KNOWN("v8.produceModuleCache", SCRIPTING),
    KNOWN("v8.compileModule", COMPILES_MODULE),
    KNOWN("V8.CompileCode", SCRIPTING),
    KNOWN("V8.CompileModule", SCRIPTING),
    KNOWN("V8.OptimizeCode", SCRIPTING),
    KNOWN("DoEncrypt", SCRIPTING),
    KNOWN("DoEncryptReply", SCRIPTING),
    KNOWN("DoDecrypt", SCRIPTING),
    KNOWN("DoDecryptReply", SCRIPTING),
    KNOWN("DoDigest", SCRIPTING),
    KNOWN("DoDigestReply", SCRIPTING),
    KNOWN("DoSign", SCRIPTING),
    KNOWN("DoSignReply", SCRIPTING),
    KNOWN("DoVerify", SCRIPTING),
    KNOWN("DoVerifyReply", SCRIPTING),

    KNOWN("MinorGC", IS_GC | IS_GC_PAUSE | COLLECTING),
    KNOWN("MajorGC", IS_GC | IS_GC_PAUSE | COLLECTING),
    KNOWN("GCEvent", IS_GC | IS_GC_PAUSE | COLLECTING),
    KNOWN("BlinkGC.AtomicPhase", COLLECTING),
    KNOWN("CppGC.IncrementalSweep", COLLECTING),

    KNOWN("UpdateLayoutTree", IS_STYLE | RENDERING),
    KNOWN("Layout", IS_LAYOUT | RENDERING),
    KNOWN("PrePaint", IS_PAINT | RENDERING),
    KNOWN("Layerize", RENDERING),
    KNOWN("UpdateLayerTree", RENDERING),
    KNOWN("HitTest", RENDERING),
    KNOWN("ScrollLayer", RENDERING),
    KNOWN("ComputeIntersections", RENDERING),

    KNOWN("Paint", DRAWS_FRAME | IS_PAINT | PAINTING),
    KNOWN("PaintSetup", PAINTING),
    KNOWN("Commit", PAINTING),
    KNOWN("CompositeLayers", PAINTING),
    KNOWN("RasterTask", PAINTING),
    KNOWN("Decode Image", PAINTING),

    KNOWN("RenderFrameImpl::CommitNavigation", COMMITS_NAVIGATION),
    KNOWN("DocumentLoader::CommitNavigation", COMMITS_NAVIGATION),
    KNOWN("ParseHTML", PARSES_HTML | LOADING),
    KNOWN("ParseAuthorStyleSheet", LOADING),
    KNOWN("ResourceWillSendRequest", IS_WAIT_EVENT | ROLE(REQUEST_PLANNED)),
    KNOWN("ResourceSendRequest", IS_WAIT_EVENT | LOADING | ROLE(REQUEST_SENT)),
    KNOWN("ResourceReceiveResponse", IS_WAIT_EVENT | LOADING | ROLE(RESPONSE)),
    KNOWN("ResourceReceivedData", IS_WAIT_EVENT | LOADING),
    KNOWN("ResourceFinish", IS_WAIT_EVENT | LOADING | ROLE(REQUEST_FINISHED)),

    KNOWN("HandlePostMessage", IS_WAIT_EVENT | MESSAGING),
    KNOWN("SchedulePostMessage", IS_WAIT_EVENT | MESSAGING),

    KNOWN("TimerInstall", IS_WAIT_EVENT),
    KNOWN("BeginMainThreadFrame", IS_WAIT_EVENT),
    KNOWN("WebSocketCreate", IS_WAIT_EVENT),
    KNOWN("WebSocketReceiveHandshakeResponse", IS_WAIT_EVENT),
    KNOWN("WebSocketReceive", IS_WAIT_EVENT),
    KNOWN("WebSocketSend", IS_WAIT_EVENT),
    KNOWN("RequestAnimationFrame", IS_WAIT_EVENT),
    KNOWN("ScheduleYieldContinuation", IS_WAIT_EVENT),
    KNOWN("RunYieldContinuation", IS_WAIT_EVENT),
    KNOWN("RequestIdleCallback", IS_WAIT_EVENT),
    KNOWN("SchedulePostTaskCallback", IS_WAIT_EVENT),
    KNOWN("WidgetBaseInputHandler::OnHandleInputEvent", IS_WAIT_EVENT),
    KNOWN("RenderWidgetInputHandler::OnHandleInputEvent", IS_WAIT_EVENT),
    KNOWN("WebFrameWidgetImpl::HandleInputEvent", IS_WAIT_EVENT),
    KNOWN("WebViewImpl::handleInputEvent", IS_WAIT_EVENT),

    KNOWN("TracingStartedInBrowser", ROLE(STARTED_IN_BROWSER)),
    KNOWN("TracingStartedInPage", ROLE(STARTED_IN_PAGE)),
    KNOWN("TracingSessionIdForWorker", ROLE(WORKER)),
    KNOWN("FrameCommittedInBrowser", ROLE(FRAME_COMMITTED)),
    KNOWN("ProcessReadyInBrowser", ROLE(PROCESS_READY)),
    KNOWN("CommitLoad", COMMITS_NAVIGATION | ROLE(COMMIT_LOAD)),
    KNOWN("navigationStart", ROLE(NAVIGATION)),
    KNOWN("SoftNavigationStart", ROLE(SOFT_NAVIGATION)),
    KNOWN("firstContentfulPaint", ROLE(FIRST_PAINT)),
    KNOWN("largestContentfulPaint::Candidate", ROLE(LARGEST_PAINT)),
    KNOWN("largestContentfulPaint::CandidateForSoftNavigation", ROLE(SOFT_LARGEST_PAINT)),
    KNOWN("firstPaint", ROLE(FIRST_PIXELS)),
    KNOWN("PreloadRenderBlockingStatusChange", ROLE(BLOCKING_CHANGED)),
    KNOWN("ResourceChangePriority", ROLE(PRIORITY_CHANGED)),
    KNOWN("SetLayerTreeId", ROLE(LAYER_TREE)),
    KNOWN("DrawFrame", ROLE(DRAWN_FRAME)),
    KNOWN("DroppedFrame", ROLE(DROPPED_FRAME)),
    KNOWN("LayoutShift", ROLE(LAYOUT_SHIFT)),
    KNOWN("TimeStamp", ROLE(TIME_STAMP)),
    KNOWN("requestStart", ROLE(MILESTONE)),
    KNOWN("paintNonDefaultBackgroundColor", ROLE(MILESTONE)),
    KNOWN("EventTiming", ROLE(EVENT_TIMING)),
    KNOWN("LargestImagePaint::Candidate", ROLE(LARGEST_IMAGE)),
    KNOWN("StyleRecalcInvalidationTracking", ROLE(STYLE_INVALIDATION)),
    KNOWN("LayoutInvalidationTracking", ROLE(LAYOUT_INVALIDATION)),
    KNOWN("ScheduleStyleInvalidationTracking", ROLE(STYLE_CHANGE)),
    KNOWN("StyleInvalidatorInvalidationTracking", ROLE(STYLE_REACHED)),
    KNOWN("SelectorStats", ROLE(SELECTOR_STATS)),
    KNOWN("ScheduleStyleRecalculation", ROLE(MADE_STALE)),
    KNOWN("InvalidateLayout", ROLE(MADE_STALE)),
    KNOWN("LayoutImageUnsized", ROLE(UNSIZED_IMAGE)),
    KNOWN("PaintImage", ROLE(IMAGE_PAINTED)),
    KNOWN("UpdateCounters", ROLE(COUNTERS)),
    KNOWN("CpuProfile", ROLE(WHOLE_PROFILE)),
    KNOWN("ScriptCatchup", ROLE(SCRIPT)),
    KNOWN("LargeScriptCatchup", ROLE(SCRIPT)),

    KNOWN("ExecuteCompiler", ROLE(COMPILATION)),
    KNOWN("Total ExecuteCompiler", ROLE(COMPILATION)),
    KNOWN("OptModule", ROLE(COMPILED_MODULE)),
    KNOWN("createProgram", ROLE(PROJECT)),
};

static size_t first_slot(str name)
{
    return (padded_head(name) + name.len) * UINT64_C(0x9e3779b97f4a7c15) >> 54;
}

void known_events_init(known_events *index)
{
    memset(index, 0, sizeof *index);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t at = first_slot((str){known[i].name, known[i].len});
        while (index->slots[at])
            at = (at + 1) % sizeof index->slots;
        index->slots[at] = (uint8_t)(i + 1);
    }
}

static event_class prefix_classes(str name)
{
    if (name.len < 2)
        return 0;
    if ((name.ptr[0] | 0x20) == 'v' && name.ptr[1] == '8')
        return RUNS_SCRIPT | (str_starts(name, "V8.GC") ? IS_GC : 0);
    if (str_starts(name, "CppGC.") || str_starts(name, "BlinkGC"))
        return IS_GC;
    return str_starts(name, "Total ") ? IS_CLANG_TOTAL : 0;
}

event_class classes_of_name(const known_events *index, str name)
{
    for (size_t at = first_slot(name); index->slots[at]; at = (at + 1) % sizeof index->slots) {
        const size_t i = index->slots[at] - 1u;
        if (known[i].len == name.len && padded_equal(known[i].name, name))
            return IS_LISTED | known[i].classes | prefix_classes(name);
    }
    return prefix_classes(name);
}

bool name_only_wraps(str name)
{
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if ((known[i].classes & HOSTS_SCRIPT) && str_is(name, known[i].name))
            return true;
    return false;
}

event_class classes_of_label(const known_events *index, str name, str categories)
{
    const event_class of_name = classes_of_name(index, name);
    const bool is_timeline =
        (of_name & HAS_ACTIVITY) && has_category(categories, "devtools.timeline");
    return of_name | (is_timeline ? IS_TIMELINE : 0) |
           (is_include(name, categories) ? IS_INCLUDE | MAY_OVERLAP : 0) |
           repeating_category(categories);
}

bool is_user_timing(str categories)
{
    return has_category(categories, "blink.user_timing") ||
           has_category(categories, "node.perf.usertiming");
}

bool has_category(str categories, const char *category)
{
    if (categories.len < strlen(category))
        return false;
    while (categories.len)
        if (str_is(str_split(&categories, ','), category))
            return true;
    return false;
}
