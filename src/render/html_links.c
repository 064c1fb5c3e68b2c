#include "render/html_links.h"

#include "base/units.h"
#include "render/flame.h"

html_links html_links_in(pool *p)
{
    return (html_links){.frames.pool = p, .name.pool = p, .url.pool = p};
}

uint32_t html_link_add(html_links *links, html_link link)
{
    return VEC_PUSH(links->frames.pool, links->all, link) ? (uint32_t)links->all.count - 1 : NO_ID;
}

void html_link_add_frame(html_links *links, uint32_t link, call_frame frame)
{
    const uint32_t id =
        dict_add(&links->frames, frame_to_key(flame_abridged(frame, &links->name, &links->url)));
    if (id != NO_ID && link != NO_ID)
        (void)VEC_PUSH(links->frames.pool, links->all.items[link].frames, id);
}

uint32_t html_link_to_frame(html_links *links, call_frame frame)
{
    const uint32_t link = html_link_add(links, NO_LINK);
    html_link_add_frame(links, link, frame);
    return link;
}
