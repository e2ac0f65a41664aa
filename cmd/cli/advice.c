/* The library does not know which tool it runs in, so its advice may name an option that this tool
 * lacks. Such advice is left out. */
#include "options.h"

#include <ctype.h>
#include <string.h>

static const char AFTER_CAUSE[] = "; ", ALTERNATIVE[] = ", or ";

static bool is_command(mc_span word)
{
    static const char *const commands[] = {
        "iconv",    "kcausal", "kcca",    "kcenter", "kcheck", "kcluster", "knear", "kcompose",
        "kfda",     "kgram",   "kgraph",  "kindep",  "kinfo",  "kmatrix",  "kpca",  "kplot",
        "kpredict", "kridge",  "kstring", "ksvm",    "ktree",  "ktune",    "ulimit"};
    for (size_t i = 0; i < MC_COUNT(commands); i++)
        if (mc_span_is(word, commands[i]))
            return true;
    return false;
}

static bool is_option(mc_span word)
{
    if (mc_span_begins(word, "--"))
        return word.size > 2 && isalpha((unsigned char)word.data[2]);
    return word.size == 2 && word.data[0] == '-' && isalpha((unsigned char)word.data[1]);
}

/* Takes a word, or a quotation of the user's text, or else one character. */
static mc_span take_token(const char **text)
{
    const char *start = *text, *end = start;
    while (isalnum((unsigned char)*end) || *end == '-' || (*end == '\'' && end > start))
        end++;
    const char *closing = *start == '\'' ? strchr(start + 1, '\'') : NULL;
    *text = end > start ? end : closing != NULL ? closing + 1 : start + 1;
    return (mc_span){start, (size_t)(*text - start)};
}

/* Moves to the end of the cause or of a piece of advice, and tells whether to keep it. Options
 * between the name of a command and the next semicolon are that command's, which *other_command
 * tracks. */
static bool skip_piece(const cli_tool *tool, const char **text, bool is_cause, bool *other_command)
{
    bool fits = true;
    while (**text != '\0' && !mc_span_begins(mc_span_of(*text), AFTER_CAUSE) &&
           (is_cause || !mc_span_begins(mc_span_of(*text), ALTERNATIVE))) {
        const mc_span token = take_token(text);
        *other_command |= is_command(token);
        fits &= is_cause || *other_command || !is_option(token) || cli_has_option(tool, token);
    }
    return fits;
}

void cli_fit_advice(const cli_tool *tool, const char *message, char fitted[MC_MESSAGE_SIZE])
{
    char *end = fitted;
    const char *conjunction = "";
    bool other_command = false, has_advice = false;
    for (const char *text = message; *text != '\0';) {
        const char *piece = text;
        if (skip_piece(tool, &text, piece == message, &other_command)) {
            end = mempcpy(stpcpy(end, conjunction), piece, (size_t)(text - piece));
            has_advice = true;
        }
        if (*text == '\0')
            break;
        const bool alternative = mc_span_begins(mc_span_of(text), ALTERNATIVE);
        text += strlen(alternative ? ALTERNATIVE : AFTER_CAUSE);
        other_command &= alternative;
        has_advice &= alternative;
        conjunction = has_advice ? ALTERNATIVE : AFTER_CAUSE;
    }
    *end = '\0';
}
