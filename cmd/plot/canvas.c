/* The medium and size of a picture. */
#include "io/stream/path.h"
#include "plot/plot.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TEXT_WIDTH = 72, TEXT_HEIGHT = 20, FILE_WIDTH = 800, FILE_HEIGHT = 600, PROMPT_LINES = 2 };
enum { LEAST_TEXT_WIDTH = 40, LEAST_TEXT_HEIGHT = 10, MOST_TEXT_SIZE = 1000 };
enum { LEAST_PIXELS = 300, MOST_PIXELS = 5000 };

/* Sizes of font in points: for a file of the default size, and the least that one gets unasked or
 * asked. The largest is a share of the shorter side. */
static const double usual_font = 14, small_font = 8, least_font = 4, pixels_per_largest_font = 15;

/* The mean width of a letter, in pixels for each point of the font. */
static const double letter_width = 0.82;

static mc_canvas terminal_canvas(void)
{
    const char *no_color = getenv("NO_COLOR");
    mc_canvas canvas = {no_color != NULL && *no_color != '\0' ? MC_PLAIN_TEXT : MC_COLOR_TEXT,
                        TEXT_WIDTH, TEXT_HEIGHT};
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
        size.ws_row > PROMPT_LINES) {
        canvas.width = mc_min(mc_max(size.ws_col - 1U, LEAST_TEXT_WIDTH), MOST_TEXT_SIZE);
        canvas.height =
            mc_min(mc_max((size_t)size.ws_row - PROMPT_LINES, LEAST_TEXT_HEIGHT), canvas.width / 2);
    }
    return canvas;
}

static mc_status check_size(mc_canvas canvas, mc_context *context)
{
    const bool text = mc_is_text(canvas.medium);
    const size_t most = text ? MOST_TEXT_SIZE : MOST_PIXELS;
    const struct {
        const char *option, *text_unit;
        size_t size, least;
    } sides[] = {{"width", "columns", canvas.width, text ? LEAST_TEXT_WIDTH : LEAST_PIXELS},
                 {"height", "lines", canvas.height, text ? LEAST_TEXT_HEIGHT : LEAST_PIXELS}};
    for (size_t i = 0; i < MC_COUNT(sides); i++)
        if (sides[i].size < sides[i].least || sides[i].size > most)
            return mc_fail(context, MC_BAD_USAGE, "--%s is %zu; give from %zu to %zu %s",
                           sides[i].option, sides[i].size, sides[i].least, most,
                           text ? sides[i].text_unit : "pixels");
    return MC_OK;
}

static mc_status choose_font(mc_canvas *canvas, mc_context *context)
{
    const double width = (double)canvas->width, height = (double)canvas->height;
    const double largest = floor(fmin(width, height) / pixels_per_largest_font);
    if (canvas->font_size == 0)
        canvas->font_size =
            fmax(small_font, usual_font * fmin(width / FILE_WIDTH, height / FILE_HEIGHT));
    if (canvas->font_size >= least_font && canvas->font_size <= largest)
        return MC_OK;
    return mc_fail(context, MC_BAD_USAGE,
                   "--font-size is %g; in a picture of this size, give from %g to %g points",
                   canvas->font_size, least_font, largest);
}

mc_status mc_canvas_choose(mc_canvas *canvas, const mc_sink *sink, const char *path,
                           mc_context *context)
{
    static const struct {
        const char *ending;
        mc_canvas canvas;
    } kinds[] = {{".txt", {MC_PLAIN_TEXT, TEXT_WIDTH, TEXT_HEIGHT}},
                 {".svg", {MC_SVG, FILE_WIDTH, FILE_HEIGHT}},
                 {".png", {MC_PNG, FILE_WIDTH, FILE_HEIGHT}},
                 {".pdf", {MC_PDF, FILE_WIDTH, FILE_HEIGHT}}};
    const char *ending = path != NULL ? strrchr(mc_file_name(path), '.') : NULL;
    size_t kind = 0;
    while (ending != NULL && strcasecmp(ending, kinds[kind].ending) != 0)
        if (++kind == MC_COUNT(kinds))
            return mc_fail(context, MC_BAD_USAGE,
                           "cannot draw a %s file; end the name in .svg, .png, .pdf or .txt",
                           ending);
    const mc_canvas usual = mc_sink_is_terminal(sink) ? terminal_canvas() : kinds[kind].canvas;
    canvas->medium = usual.medium;
    canvas->width = canvas->width > 0 ? canvas->width : usual.width;
    canvas->height = canvas->height > 0 ? canvas->height : usual.height;
    MC_TRY(check_size(*canvas, context));
    return mc_is_text(canvas->medium) ? MC_OK : choose_font(canvas, context);
}

size_t mc_canvas_letters(mc_canvas canvas, size_t length)
{
    return mc_is_text(canvas.medium) ? length
                                     : (size_t)((double)length / (letter_width * canvas.font_size));
}
