/* Findings as text. One that is too long goes on in an indented line, and loses nothing. */
#include "base/utf8.h"
#include "render/cells.h"
#include "render/text.h"

enum { INDENT = 2 };

/* Stands for a space inside a name while a line is wrapped. Visible text has no such byte. */
#define FIXED_SPACE '\x01'

typedef struct {
    output *out;
    buffer whole, line;
} wrapper;

static void replace_bytes(buffer *text, size_t start, char from, char to)
{
    for (size_t i = start; i < text->len; i++)
        if (text->bytes[i] == from)
            text->bytes[i] = to;
}

/* The longest start of a command that fits in `width` and ends with a word; at least one word. */
static size_t fitting_words(str command, size_t width)
{
    size_t fits = 0;
    bool quoted = false;
    for (size_t at = 0; at < command.len && (at <= width || fits == 0); at++) {
        fits = !quoted && command.ptr[at] == ' ' ? at : fits;
        quoted ^= command.ptr[at] == '\'';
        at += !quoted && command.ptr[at] == '\\';
    }
    return fits ? fits : command.len;
}

/* A long command is continued as the shell does it. */
static size_t put_command(wrapper *w, const char *label, const finding *f)
{
    size_t lines = 0;
    finding_add_text(&w->whole, f);
    for (str rest = buffer_str(&w->whole); rest.len; lines++) {
        const size_t indent = lines ? INDENT : 0, width = text_room(w->out) - indent;
        const size_t len = rest.len <= width ? rest.len : fitting_words(rest, width - 2);
        buffer_printf(&w->line, "%*s%.*s%s", (int)indent, "", (int)len, rest.ptr,
                      len < rest.len ? " \\" : "");
        put_labelled(w->out, lines ? "" : label, CYAN, &w->line);
        rest = str_from(rest, min_size(len + 1, rest.len));
    }
    return lines;
}

size_t put_titled_command(output *out, const char *title, str words)
{
    const size_t whole = LABEL_WIDTH + text_room(out);
    size_t lines = 0, indent = max_size(strlen(title) + INDENT, LABEL_WIDTH);
    putf(out, "%*s", (int)(indent - put_styled(out, BOLD, str_of(title), SIZE_MAX)), "");
    for (str rest = words; rest.len; lines++) {
        const size_t width = whole - min_size(indent, whole / 2);
        const size_t len = rest.len <= width ? rest.len : fitting_words(rest, width - 2);
        put_styled(out, DIM, str_first(rest, len), SIZE_MAX);
        indent = LABEL_WIDTH + INDENT;
        if (len < rest.len)
            putf(out, " \\\n%*s", (int)indent, "");
        rest = str_from(rest, min_size(len + 1, rest.len));
    }
    put(out, "\n");
    return lines;
}

typedef enum { NO_BREAK, IN_PHRASE, BETWEEN_WORDS, AT_SEPARATOR } break_quality;

/* `rest` starts with a space. Brackets often hold a command, and a unit follows its number. */
static break_quality quality_of_break(char before, str rest, bool in_brackets)
{
    if (before == ' ')
        return NO_BREAK;
    if (in_brackets)
        return IN_PHRASE;
    if (strchr(",;:", before) || str_starts(rest, "  ") || str_starts(rest, " + ") ||
        str_starts(rest, " ("))
        return AT_SEPARATOR;
    return before >= '0' && before <= '9' ? IN_PHRASE : BETWEEN_WORDS;
}

/* The bytes of the first line. It ends at the last of the best breaks that fit, where one that
 * leaves most of the line empty is a poor one. If none fits, it ends at the first. */
static size_t first_line_of(str text, size_t width)
{
    size_t best = 0, used = 0, depth = 0;
    break_quality best_quality = IN_PHRASE;
    for (str rest = text; rest.len;) {
        const size_t at = text.len - rest.len;
        break_quality own =
            at && rest.ptr[0] == ' ' ? quality_of_break(rest.ptr[-1], rest, depth > 0) : NO_BREAK;
        own = own != NO_BREAK && used < width / 3 ? IN_PHRASE : own;
        if (own >= best_quality) {
            best = at;
            best_quality = own;
        }
        const uint32_t code = utf8_take(&rest);
        depth += code == '(';
        depth -= code == ')' && depth > 0;
        used += code == FIXED_SPACE ? 1 : char_width(code);
        if (used > width && best)
            return best;
    }
    return text.len;
}

static void join_parts(wrapper *w, const finding *f)
{
    for (const finding_part *part = f->parts.items; part < f->parts.items + f->parts.count;
         part++) {
        const size_t start = w->whole.len;
        add_fitted(&w->whole, part->text,
                   part->widest && w->out->width ? part->widest : WIDEST_TEXT, false);
        if (part->is_name)
            replace_bytes(&w->whole, start, ' ', FIXED_SPACE);
    }
    /* The items of a list are padded into columns, the last of which may be empty. */
    while (str_ends(buffer_str(&w->whole), " "))
        w->whole.len--;
}

static size_t put_words(wrapper *w, const char *label, const finding *f)
{
    size_t lines = 0;
    join_parts(w, f);
    for (str rest = buffer_str(&w->whole); rest.len; lines++) {
        const size_t indent = (f->style == FINDING_DETAIL ? INDENT : 0) + (lines ? INDENT : 0);
        const size_t len = f->style == FINDING_SPARKLINE
                               ? rest.len
                               : first_line_of(rest, text_room(w->out) - indent);
        buffer_printf(&w->line, "%*s%.*s", (int)indent, "", (int)len, rest.ptr);
        replace_bytes(&w->line, 0, FIXED_SPACE, ' ');
        put_labelled(w->out, lines ? "" : label, f->style == FINDING_CAUTION ? YELLOW : NULL,
                     &w->line);
        rest = str_trim(str_from(rest, len));
    }
    return lines;
}

size_t put_findings(output *out, const findings *all, size_t first, size_t end)
{
    wrapper w = {out, .whole.pool = out->text.pool, .line.pool = out->text.pool};
    size_t lines = 0;
    for (size_t i = first; i < end; i++) {
        const finding *f = &all->all.items[i];
        const char *label = f->label ? f->label : "";
        w.whole.len = 0;
        lines += f->style == FINDING_COMMAND ? put_command(&w, label, f) : put_words(&w, label, f);
    }
    return lines;
}
