/* A tool's inputs. */
#include "cli.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

const char *cli_argument(const cli_session *session, size_t index)
{
    return index < session->argument_count ? session->arguments[index] : NULL;
}

mc_status cli_check_input(cli_session *session, const char *path)
{
    if (path != NULL && strcmp(path, "-") != 0)
        return access(path, R_OK) == 0
                   ? MC_OK
                   : mc_fail(session->context, MC_IO_FAILED, "%s: %s", path, strerror(errno));
    if (session->standard_input_used)
        return mc_fail(session->context, MC_BAD_USAGE,
                       "standard input can be only one of the inputs");
    session->standard_input_used = true;
    return MC_OK;
}

mc_source *cli_open(cli_session *session, const char *path)
{
    if (cli_check_input(session, path) != MC_OK)
        return NULL;
    mc_source *source = mc_source_open(path, session->context);
    if (source != NULL)
        mc_source_set_dialect(source, session->dialect);
    return source;
}

mc_source *cli_open_extra(cli_session *session, const char *path)
{
    mc_source *source = cli_open(session, path);
    if (source != NULL)
        mc_source_set_dialect(source, (mc_dialect){.line_rules = session->dialect.line_rules});
    return source;
}

mc_status cli_remember_kernel(cli_session *session, mc_kernel *kernel)
{
    for (size_t i = 0; i < session->kernel_count; i++)
        MC_TRY(mc_check_same_rows(session->kernels[i], kernel, session->context));
    for (size_t i = 0; i < session->kernel_count; i++) {
        const mc_names *names = mc_kernel_names(session->kernels[i]);
        if (names->count == 0)
            continue;
        MC_TRY(mc_note_name_order(names, "one kernel", mc_kernel_names(kernel), "another",
                                  session->context));
        break;
    }
    if (session->kernel_count < CLI_MAX_LIST)
        session->kernels[session->kernel_count++] = mc_kernel_retain(kernel);
    return MC_OK;
}

mc_source *cli_open_files(cli_session *session, size_t first)
{
    MC_AUTO_SOURCE mc_source *source = cli_open(session, cli_argument(session, first));
    /* A wrong path is found before the files ahead of it are read. */
    for (size_t i = first + 1; source != NULL && i < session->argument_count; i++)
        if (cli_check_input(session, cli_argument(session, i)) != MC_OK)
            return NULL;
    if (source != NULL)
        mc_source_set_files(source, session->arguments + first, session->argument_count - first);
    return MC_TAKE(source);
}

mc_kernel *cli_read_kernel(cli_session *session, const char *path, mc_form *form)
{
    MC_AUTO_SOURCE mc_source *source = cli_open(session, path);
    if (source == NULL)
        return NULL;
    MC_AUTO_KERNEL mc_kernel *kernel =
        session->job.module != NULL
            ? ranks_read_kernel(&session->job, source, path, session->context)
            : mc_kernel_read(source, form, session->context);
    if (kernel == NULL || cli_remember_kernel(session, kernel) != MC_OK)
        return NULL;
    if (session->rank == 0)
        return MC_TAKE(kernel);
    return mc_kernel_sample_centers(kernel, session->rank, session->context);
}
