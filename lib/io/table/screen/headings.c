/* What the words of a heading say of its column. */
#include "io/table/screen/screen.h"

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

/* Removes the first word from a heading such as customer_id, Order No. or userID. */
static mc_span take_word(mc_span *heading)
{
    static const char BREAKS[] = " _-./:()[]";
    const char *text = heading->data;
    size_t size = 0;
    while (size < heading->size && !mc_is_among(text[size], BREAKS) &&
           !(size > 0 && is_capital(text[size]) && !is_capital(text[size - 1])))
        size++;
    size_t next = size;
    while (next < heading->size && mc_is_among(text[next], BREAKS))
        next++;
    *heading = mc_span_after(*heading, next);
    return (mc_span){text, size};
}

bool mc_is_id_heading(mc_span heading)
{
    static const char *const anywhere[] = {"id", "uid", "rowid", "userid", "rownames"};
    /* At the beginning, these would make ids of number_of_rooms and key_size. */
    static const char *const last[] = {"key", "no", "nr", "number", "serial", "#"};
    static const char *const alone[] = {"index", "idx", "row", "obs", "record", "pk"};
    if (mc_span_is_one_of(heading, alone, MC_COUNT(alone)))
        return true;
    mc_span word = heading;
    while (heading.size > 0) {
        word = take_word(&heading);
        if (mc_span_is_one_of(word, anywhere, MC_COUNT(anywhere)))
            return true;
    }
    return mc_span_is_one_of(word, last, MC_COUNT(last));
}

bool mc_is_axis_heading(mc_span heading)
{
    static const char *const axes[] = {
        "time", "timestamp", "ts",    "date",     "year",     "yr",   "quarter",   "month",
        "week", "day",       "hour",  "minute",   "second",   "sec",  "period",    "step",
        "age",  "epoch",     "cycle", "position", "distance", "dose", "iteration", "depth"};
    /* R heads its row names X, so the letter case matters here. */
    if (mc_span_is(heading, "x") || mc_span_is_in_any_case(heading, "t"))
        return true;
    while (heading.size > 0) {
        const mc_span word = take_word(&heading);
        const mc_span singular = {word.data, word.size - mc_span_ends(word, "s")};
        if (mc_span_is_one_of(word, axes, MC_COUNT(axes)) ||
            mc_span_is_one_of(singular, axes, MC_COUNT(axes)))
            return true;
    }
    return false;
}
