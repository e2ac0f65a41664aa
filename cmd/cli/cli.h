/* What every tool shares: its options, its output, its messages and its exit status. */
#ifndef MERCER_CLI_H
#define MERCER_CLI_H

#include "io/stream/sink.h"
#include "io/stream/source.h"
#include "io/write/write.h"
#include "model/model.h"
#include "ranks/job.h"

typedef struct cli_option cli_option;

/* Stores an option's argument in option->target, or fails with MC_BAD_USAGE. */
typedef mc_status cli_parser(const cli_option *option, const char *text, mc_context *context);

struct cli_option {
    char letter;       /* 0 if there is no short name */
    const char *name;  /* NULL ends a table */
    const char *value; /* the argument's name in the help; NULL if it takes none */
    cli_parser *parse;
    void *target;
    const char *help; /* NULL leaves it out of the list */
    /* An abbreviation stands for an option of the earliest generation that it fits, so that adding
     * options to a released tool makes none ambiguous. */
    unsigned generation;
    unsigned constant; /* what an option without an argument stores, if its target is an enum */
};

/* The parsers, and the type of their target. */
cli_parser cli_flag;    /* bool */
cli_parser cli_text;    /* const char * */
cli_parser cli_texts;   /* cli_list, for an option that may be repeated */
cli_parser cli_count;   /* size_t, from 1 */
cli_parser cli_number;  /* double, finite */
cli_parser cli_word;    /* an enum: the index, from 0, of the word in a value such as "a|b|c" */
cli_parser cli_word_1;  /* the same from 1, for an enum whose 0 means that none was given */
cli_parser cli_setting; /* mc_choice, which gets the number under the option's name */

enum { CLI_MAX_LIST = 256 };
typedef struct {
    const char *text[CLI_MAX_LIST];
    size_t count;
} cli_list;

/* True if the text is a whole number, from 0. */
bool cli_parse_whole(const char *text, size_t length, size_t *whole);

/* Fails with "--name: 'text' is not WANTED". */
mc_status cli_reject(const cli_option *option, const char *text, const char *wanted,
                     mc_context *context);

/* The files need not exist yet. */
bool cli_is_same_file(const char *path, const char *other);

typedef struct cli_tool cli_tool;

typedef struct {
    mc_context *context;
    char *const *arguments; /* those that are not options */
    size_t argument_count;
    const cli_tool *tool;
    mc_sink *output;
    const char *output_path;          /* -o, or NULL */
    const char *model_path;           /* -m, or NULL */
    mc_style style;                   /* the form and digits asked for, or the default */
    bool form_chosen;                 /* by an option, or by the ending of -o */
    mc_dialect dialect;               /* of the tool's inputs */
    const char *labels;               /* -y, or NULL */
    bool names;                       /* --names */
    size_t rank;                      /* --rank, or 0 */
    mc_sink *model;                   /* -m, or NULL */
    bool model_waits;                 /* it is written, and is committed with the output */
    bool single;                      /* kgram --single */
    bool past_headings;               /* earlier rows of the output have come with the headings */
    mc_kernel *kernels[CLI_MAX_LIST]; /* references to those that have been read */
    size_t kernel_count;
    ranks_job job; /* --mpi */
    bool standard_input_used;
    int exit_status; /* after success */
} cli_session;

typedef enum {
    CLI_TAKES_LABELS = 1,   /* -y */
    CLI_SAVES_MODEL = 2,    /* -m and --rank */
    CLI_WRITES_KERNEL = 4,  /* the lazy and libsvm forms, and -y for the latter */
    CLI_WRITES_ITEMS = 16,  /* a row for each item, and so --names */
    CLI_SHARES_KERNEL = 32, /* --mpi; it must read one kernel, and call cli_save_model */
    CLI_DRAWS = 8           /* its output is a picture, in none of the forms */
} cli_trait;

struct cli_tool {
    const char *name;
    const char *arguments; /* as the usage line shows them */
    const char *summary;
    const char *example;
    const cli_option *options[5]; /* tables of its own */
    unsigned traits;
    size_t least_arguments, most_arguments;
    bool (*is_argument)(const char *text); /* for one that begins with a minus; may be NULL */
    mc_status (*run)(cli_session *session);
};

/* Parses the command line, runs the tool, commits its output and returns the exit status. */
int cli_main(const cli_tool *tool, int argc, char **argv);

/* The argument with the given index, or NULL, which stands for standard input. */
const char *cli_argument(const cli_session *session, size_t index);

/* Fails if an input that is to be opened later cannot be read, or is standard input again. */
mc_status cli_check_input(cli_session *session, const char *path);

/* Opens an input in the session's dialect. It refuses to open standard input twice. */
mc_source *cli_open(cli_session *session, const char *path);

/* The same for the file of an option, such as the labels, to which --header does not apply. */
mc_source *cli_open_extra(cli_session *session, const char *path);

/* Reads a training kernel, which under --rank needs no pass over all pairs to be prepared. If form
 * is not NULL it receives the form found. */
mc_kernel *cli_read_kernel(cli_session *session, const char *path, mc_form *form);

/* Opens the files among the arguments, from one on, as one input. */
mc_source *cli_open_files(cli_session *session, size_t first);

/* Keeps a kernel that has been read, to compare its items with those of the other kernels and of
 * the labels. cli_read_kernel does this itself. */
mc_status cli_remember_kernel(cli_session *session, mc_kernel *kernel);

/* Reads a value for each of the first kernel's items from FILE[:COLUMN]. The noun is what
 * messages call one. The caller frees them. */
mc_labels *cli_read_column(cli_session *session, const char *argument, const char *noun,
                           size_t count);

/* True if -y was given, or a kernel that has been read carries labels. */
bool cli_has_labels(const cli_session *session);

/* Fills targets of all zeros with the columns that -y names, or else with those that came with the
 * first kernel that has any. There must be one. It notes how those of -y may be in a kernel, or in
 * another order than its items. Clear the targets whether or not this succeeds. */
mc_status cli_read_targets(cli_session *session, size_t count, mc_targets *targets);

/* The same where there must be just one column. The caller frees it. */
mc_labels *cli_read_labels(cli_session *session, size_t count);

/* Reads them only if the form of the output needs them. The caller frees them. */
mc_status cli_read_output_labels(cli_session *session, size_t rows, mc_labels **labels);

/* Makes the output follow the form of an input, unless the user chose one. */
void cli_follow_form(cli_session *session, mc_form form);

/* Either list of names may be NULL. */
mc_status cli_write_matrix(cli_session *session, const gsl_matrix *matrix,
                           const mc_names *row_names, const mc_names *column_names);

/* A result with a row for each of some items. It borrows what it points to. */
typedef struct {
    const gsl_matrix *values;
    const mc_names *headings; /* of the values; if it is NULL or empty, they are numbered */
    const char *stem;         /* before those numbers, or alone above one column */
    const mc_names *classes;  /* if not NULL, the first value of a row is an index among these */
    const mc_kernel *kernel;  /* has the items as its rows, from the given one on; */
    size_t first;
    const mc_names *names; /* or these name them, as they must under --names */
    mc_text_cells kept;    /* cells to copy before the values */
} cli_items;

/* The values, headings and classes of a model's result. */
cli_items cli_result_items(const mc_model *model, mc_result result, const gsl_matrix *values);

/* Writes such a result to the output. With --names or kept cells it has a header, unless the
 * session is past that. */
mc_status cli_write_items(cli_session *session, const cli_items *items);

mc_status cli_write_kernel(cli_session *session, mc_kernel *kernel);
mc_status cli_write_kernel_rows(cli_session *session, mc_kernel *kernel, mc_index rows);

/* Writes the model if -m asked for it. Call it before writing the result: if that goes to a pipe,
 * the model is committed at once, so that a reader who leaves early does not cost it. Under --mpi
 * the other ranks leave first, so that none can die while a result is half written. */
mc_status cli_save_model(cli_session *session, const mc_model *model);

/* For a result that is words, which the error calls what: fails if a form was chosen that holds
 * only numbers. If CSV or TSV was, it sets the separator. */
mc_status cli_choose_separator(const cli_session *session, const char *what, char *separator);

/* One line of a report: the key, a tab unless CSV was chosen, and the value. */
mc_status cli_report_text(cli_session *session, const char *key, const char *value);
mc_status cli_report_number(cli_session *session, const char *key, double value);

#endif
