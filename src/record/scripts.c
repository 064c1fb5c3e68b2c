#include "record/scripts.h"

/* clang-format off */
const record_script record_scripts[] = {
    {"record_browser.js", (const char[]){
#include "src/record/record_browser.js.inc"
    }},
    {"record_children.js", (const char[]){
#include "src/record/record_children.js.inc"
    }},
    {"record_client.js", (const char[]){
#include "src/record/record_client.js.inc"
    }},
    {"record_events.js", (const char[]){
#include "src/record/record_events.js.inc"
    }},
    {"record_folder.js", (const char[]){
#include "src/record/record_folder.js.inc"
    }},
    {"record_heap.js", (const char[]){
#include "src/record/record_heap.js.inc"
    }},
    {"record_hooks.js", (const char[]){
#include "src/record/record_hooks.js.inc"
    }},
    {"record_maps.js", (const char[]){
#include "src/record/record_maps.js.inc"
    }},
    {"record_page.js", (const char[]){
#include "src/record/record_page.js.inc"
    }},
    {"record_preload.js", (const char[]){
#include "src/record/record_preload.js.inc"
    }},
    {"record_profiler.js", (const char[]){
#include "src/record/record_profiler.js.inc"
    }},
    {"record_protocol.js", (const char[]){
#include "src/record/record_protocol.js.inc"
    }},
    {"record_remote_node.js", (const char[]){
#include "src/record/record_remote_node.js.inc"
    }},
    {"record_signals.js", (const char[]){
#include "src/record/record_signals.js.inc"
    }},
    {"record_tracing.js", (const char[]){
#include "src/record/record_tracing.js.inc"
    }},
    /* Else the package.json of the user's project could make them ES modules. */
    {"package.json", "{\"type\":\"commonjs\"}\n"},
    {0},
};
/* clang-format on */
