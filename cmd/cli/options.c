#include "options.h"

#include "io/text/number.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OPTIONS = 64, FIRST_LONG = 256, GENERATIONS = 4 };

typedef struct {
    cli_option rows[MOST_OPTIONS];
    size_t count;
} option_list;

static mc_status set_constant(const cli_option *option, const char *text, mc_context *context)
{
    (void)text;
    (void)context;
    *(unsigned *)option->target = option->constant;
    return MC_OK;
}

static mc_status set_bit(const cli_option *option, const char *text, mc_context *context)
{
    (void)text;
    (void)context;
    *(unsigned *)option->target |= option->constant;
    return MC_OK;
}

static mc_status parse_threads(const cli_option *option, const char *text, mc_context *context)
{
    size_t threads = 0;
    if (!cli_parse_whole(text, strlen(text), &threads) || threads == 0)
        return cli_reject(option, text, "a whole number above 0", context);
    mc_context_set_threads(context, threads);
    *(bool *)option->target = true;
    return MC_OK;
}

/* The generator takes 32 bits. */
static mc_status parse_seed(const cli_option *option, const char *text, mc_context *context)
{
    size_t seed = 0;
    if (!cli_parse_whole(text, strlen(text), &seed) || seed > UINT32_MAX)
        return cli_reject(option, text, "a whole number from 0 to 4294967295", context);
    context->seed = seed;
    return MC_OK;
}

static mc_status parse_memory(const cli_option *option, const char *text, mc_context *context)
{
    static const char units[] = "KMGT";
    double bytes = 0;
    const char *rest = mc_number_scan(text, text + strlen(text), &bytes);
    const char *unit = *rest != '\0' ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit != NULL) {
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
        rest++;
    }
    const bool ended = *rest == '\0' || strcasecmp(rest, "B") == 0 || strcasecmp(rest, "iB") == 0;
    if (!ended || !(bytes >= 1 && bytes < 0x1p62))
        return cli_reject(option, text, "a size such as 500M or 2G", context);
    context->memory = (size_t)bytes;
    *(bool *)option->target = true;
    return MC_OK;
}

static void add_table(option_list *list, const cli_option *table)
{
    for (; table != NULL && table->name != NULL && list->count < MOST_OPTIONS; table++)
        list->rows[list->count++] = *table;
}

static option_list list_options(const cli_tool *tool, cli_common *common)
{
    mc_dialect *dialect = &common->dialect;
    const cli_option labels[] = {
        {'y', "labels", "FILE[:COLUMN]", cli_text, &common->labels,
         tool->traits & CLI_TAKES_LABELS ? "labels or targets (the last column)" : NULL},
        {0}};
    const cli_option model[] = {
        {'m', "model", "FILE", cli_text, &common->model, "save a model for kpredict"},
        {0, "rank", "M", cli_count, &common->rank, "approximate the kernel by M landmarks"},
        {0}};
    const cli_option names[] = {{0, "names", NULL, cli_flag, &common->names,
                                 "write a header, and a column of the items' names",
                                 .generation = 3},
                                {0}};
    const cli_option mpi[] = {{0, "mpi", NULL, cli_flag, &common->mpi,
                               "share a lazy kernel among the ranks of mpirun or srun",
                               .generation = 3},
                              {0}};
    const cli_option always[] = {
        {'o', "output", "FILE", cli_text, &common->output},
        {'O', "form", "csv|tsv|table|npy|libsvm|lazy", cli_word_1, &common->form},
        {'b', "binary", NULL, set_constant, &common->form, .constant = 1 + MC_NPY},
        {'z', "lazy", NULL, set_constant, &common->form, .constant = 1 + MC_LAZY},
        {0, "digits", "N", cli_count, &common->digits},
        {0, "header", NULL, set_constant, &dialect->header, .generation = 1, MC_HEADER_PRESENT},
        {0, "no-header", NULL, set_constant, &dialect->header, .generation = 1, MC_HEADER_ABSENT},
        {0, "no-comments", NULL, set_bit, &dialect->line_rules, .generation = 2, MC_NO_COMMENTS},
        {0, "keep-empty", NULL, set_bit, &dialect->line_rules, .generation = 2, MC_KEEP_EMPTY},
        {0, "keep-cr", NULL, set_bit, &dialect->line_rules, .generation = 2, MC_KEEP_CR},
        {'j', "threads", "N", parse_threads, &common->given.threads},
        {0, "memory", "SIZE", parse_memory, &common->given.memory},
        {0, "seed", "N", parse_seed},
        {'q', "quiet", NULL, cli_flag, &common->quiet},
        {0, "options", NULL, cli_flag, &common->list_options},
        {'V', "version", NULL, cli_flag, &common->version},
        {'h', "help", NULL, cli_flag, &common->help},
        {0}};
    option_list list = {0};
    for (size_t i = 0; i < MC_COUNT(tool->options); i++)
        add_table(&list, tool->options[i]);
    add_table(&list, tool->traits & (CLI_TAKES_LABELS | CLI_WRITES_KERNEL) ? labels : NULL);
    add_table(&list, tool->traits & CLI_SAVES_MODEL ? model : NULL);
    add_table(&list, tool->traits & (CLI_WRITES_ITEMS | CLI_WRITES_KERNEL) ? names : NULL);
    add_table(&list, tool->traits & CLI_SHARES_KERNEL ? mpi : NULL);
    add_table(&list, always);
    return list;
}

static int code_of(const option_list *list, size_t row)
{
    return list->rows[row].letter != 0 ? list->rows[row].letter : FIRST_LONG + (int)row;
}

static const cli_option *option_with_code(const option_list *list, int code)
{
    for (size_t i = 0; i < list->count; i++)
        if (code_of(list, i) == code)
            return &list->rows[i];
    return NULL;
}

static mc_status reject_option(const cli_tool *tool, const option_list *list, const char *argument,
                               mc_context *context)
{
    const cli_option *known = option_with_code(list, optopt);
    if (known != NULL)
        return mc_fail(context, MC_BAD_USAGE, "--%s takes %s; see %s -h", known->name,
                       known->value != NULL ? known->value : "no value", tool->name);
    const char letter[] = {'-', (char)optopt, '\0'};
    return mc_fail(context, MC_BAD_USAGE, "unknown option %s; see %s -h",
                   optopt != 0 ? letter : argument, tool->name);
}

/* The options as getopt_long takes them. Each long list includes the earlier generations. */
typedef struct {
    char short_options[2 * MOST_OPTIONS + 1];
    struct option long_options[GENERATIONS][MOST_OPTIONS + 1];
} getopt_tables;

static void fill_tables(getopt_tables *tables, const option_list *list)
{
    char *end = tables->short_options;
    size_t counts[GENERATIONS] = {0};
    for (size_t i = 0; i < list->count; i++) {
        const cli_option *row = &list->rows[i];
        for (unsigned generation = row->generation; generation < GENERATIONS; generation++)
            tables->long_options[generation][counts[generation]++] =
                (struct option){row->name, row->value != NULL, NULL, code_of(list, i)};
        if (row->letter != 0)
            *end++ = row->letter;
        if (row->letter != 0 && row->value != NULL)
            *end++ = ':';
    }
}

/* A long option that one generation does not know is read again with the next. */
static int next_code(const getopt_tables *tables, int argc, char **argv)
{
    for (unsigned generation = 0;; generation++, optind--) {
        const int code =
            getopt_long(argc, argv, tables->short_options, tables->long_options[generation], NULL);
        if (code != '?' || optopt != 0 || generation + 1 == GENERATIONS)
            return code;
    }
}

static mc_status read_options(const cli_tool *tool, const option_list *list, int argc, char **argv,
                              cli_common *common, mc_context *context)
{
    getopt_tables tables = {0};
    fill_tables(&tables, list);
    opterr = 0;
    for (int code; (code = next_code(&tables, argc, argv)) != -1;) {
        const cli_option *option = option_with_code(list, code);
        if (option == NULL)
            return reject_option(tool, list, argv[optind - 1], context);
        const char *earlier = option->parse == cli_text ? *(const char **)option->target : NULL;
        if (earlier != NULL && strcmp(earlier, optarg) != 0)
            common->repeated = option->name;
        MC_TRY(option->parse(option, optarg, context));
    }
    return MC_OK;
}

mc_status cli_parse(const cli_tool *tool, int argc, char **argv, cli_common *common,
                    int *first_argument, mc_context *context)
{
    const option_list list = list_options(tool, common);
    /* getopt must not see the minus of an argument such as "-K". */
    char *minus = NULL;
    for (int i = 1; tool->is_argument != NULL && minus == NULL && i < argc; i++)
        minus = tool->is_argument(argv[i]) ? argv[i] : NULL;
    if (minus != NULL)
        *minus = ' ';
    const mc_status status = read_options(tool, &list, argc, argv, common, context);
    if (minus != NULL)
        *minus = '-';
    /* One rank speaks for all, even of a wrong option that comes before this one. */
    for (int i = 1; status != MC_OK && (tool->traits & CLI_SHARES_KERNEL) && i < argc; i++)
        common->mpi |= strcmp(argv[i], "--mpi") == 0;
    *first_argument = optind;
    return status;
}

bool cli_has_option(const cli_tool *tool, mc_span word)
{
    const option_list list = list_options(tool, &(cli_common){0});
    for (const cli_option *option = list.rows; option < list.rows + list.count; option++)
        if (word.size == 2 ? word.data[1] == option->letter
                           : mc_span_is(mc_span_after(word, 2), option->name))
            return true;
    return false;
}

static mc_status describe(const cli_option *option, mc_sink *sink, mc_context *context)
{
    const char letter[] = {'-', option->letter, ',', '\0'};
    char usage[96];
    snprintf(usage, sizeof usage, "%-3s --%s %s", option->letter != 0 ? letter : "", option->name,
             option->value != NULL ? option->value : "");
    return mc_sink_print(sink, context, "  %-26s %s\n", usage, option->help);
}

static const char *output_options(const cli_tool *tool)
{
    if (tool->traits & CLI_DRAWS)
        return "text, or through gnuplot -o FILE.svg|png|pdf";
    if (tool->traits & CLI_WRITES_KERNEL)
        return "-o FILE, -O csv|tsv|table|npy|libsvm|lazy, -b (npy), -z (lazy), --digits N";
    return "-o FILE, -O csv|tsv|table|npy, -b (npy), --digits N";
}

mc_status cli_help(const cli_tool *tool, mc_sink *sink, mc_context *context)
{
    const option_list list = list_options(tool, &(cli_common){0});
    MC_TRY(mc_sink_print(sink, context, "Usage: %s [options] %s\n%s\n", tool->name, tool->arguments,
                         tool->summary));
    for (size_t i = 0; i < list.count; i++)
        if (list.rows[i].help != NULL)
            MC_TRY(describe(&list.rows[i], sink, context));
    return mc_sink_print(
        sink, context,
        "Input: --header, --no-header, --no-comments, --keep-empty, --keep-cr\n"
        "Output: %s\n"
        "Also: -j THREADS, --memory SIZE, --seed N, -q, -V; see man %s, man mercer\n"
        "Example: %s\n",
        output_options(tool), tool->name, tool->example);
}

mc_status cli_list_options(const cli_tool *tool, mc_sink *sink, mc_context *context)
{
    const option_list list = list_options(tool, &(cli_common){0});
    for (const cli_option *option = list.rows; option < list.rows + list.count; option++) {
        const char *value = option->value != NULL ? option->value : "";
        if (option->letter != 0)
            MC_TRY(mc_sink_print(sink, context, "-%c\t%s\n", option->letter, value));
        MC_TRY(mc_sink_print(sink, context, "--%s\t%s\n", option->name, value));
    }
    return MC_OK;
}
