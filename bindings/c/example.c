/* Classifies samples from standard input, and prints each state, each verdict and each movement.
 *
 *     example [MODEL.hwm] < samples.csv
 *
 * The input is headwise's own CSV, as its recorders and `headwise.outputs.write_recording` write it.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "headwise.h"

enum { LONGEST_LINE = 4096, MOST_NUMBERS = 12 };

static const char *const STATES[] = {"still", "head_gaze", "head_gesture", "unknown"};
static const char *const SHAPES[] = {"", "stroke", "nod", "shake"};

static void fail(const char *what, const char *detail) {
    fprintf(stderr, "example: %s: %s\n", what, detail);
    exit(1);
}

static void check(int32_t status) {
    if (status < 0) fail("headwise", hw_status_text(status));
}

static uint8_t *read_model(const char *path, uint32_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) fail("the model cannot be read", path);
    *size = (uint32_t)ftell(file);
    rewind(file);
    uint8_t *bytes = malloc(*size);
    if (!bytes || fread(bytes, 1, *size, file) != *size) fail("the model cannot be read", path);
    fclose(file);
    return bytes;
}

/* Where each part of a row starts, or 0 if the file lacks it, and how many numbers a row has. */
typedef struct {
    int position, gaze, gaze_time, numbers;
} Columns;

static int skip(const char **text, const char *start) {
    if (strncmp(*text, start, strlen(start)) != 0) return 0;
    *text += strlen(start);
    return 1;
}

static Columns read_header(const char *header) {
    const char *rest = header;
    Columns columns = {.numbers = 5};
    skip(&rest, "\xEF\xBB\xBF"); /* a byte order mark */
    const int has_head = skip(&rest, "time,head_qx,head_qy,head_qz,head_qw");
    if (skip(&rest, ",head_x,head_y,head_z")) columns.position = columns.numbers, columns.numbers += 3;
    if (skip(&rest, ",gaze_x,gaze_y,gaze_z")) columns.gaze = columns.numbers, columns.numbers += 3;
    if (skip(&rest, ",gaze_time")) columns.gaze_time = columns.numbers++;
    if (!has_head || strstr(rest, "head_x") || strstr(rest, "gaze_x") || strstr(rest, "gaze_time"))
        fail("the header must be headwise's own, with commas and in the usual order", header);
    return columns;
}

/* A double holds a .NET clock, near 6.4e10 s, only to 8 us, which is enough to change the answers. So a large time is
 * counted from `origin`, the whole seconds of the first, and its fraction is read apart. Python does the same. */
static double since_origin(const char *cell, double time, double *origin) {
    if (!(fabs(time) < 1e18)) return time;
    if (*origin == 0 && time > 1e7) *origin = (double)(long long)time;
    if (*origin == 0) return time;
    char *rest;
    const double whole = (double)strtoll(cell, &rest, 10);
    if (time < 0 || *rest != '.' || strcspn(rest, "eE") < strcspn(rest, ",")) return time - *origin;
    const double nanoseconds = (double)(long long)(strtod(rest, NULL) * 1e9 + 0.5);
    return ((whole - *origin) * 1e9 + nanoseconds) / 1e9;
}

/* An empty cell is NaN. */
static void read_numbers(const char *line, Columns at, double *numbers, double *origin) {
    const char *cell = line;
    for (int i = 0; i < at.numbers; i++) {
        char *end;
        const double number = strtod(cell, &end);
        numbers[i] = end == cell ? NAN : number;
        if (i == 0 || i == at.gaze_time) numbers[i] = since_origin(cell, numbers[i], origin);
        const int ends_line = *end == '\r' || *end == '\n' || *end == '\0';
        if (*end != ',' && !(ends_line && i == at.numbers - 1))
            fail("a number is missing or malformed in the line", line);
        cell = end + 1;
    }
}

/* Returns 0 at the end of the input. */
static int read_line(char line[LONGEST_LINE]) {
    do {
        if (!fgets(line, LONGEST_LINE, stdin)) return 0;
    } while (line[strspn(line, ", \t\r\n")] == '\0');
    if (!strchr(line, '\n') && !feof(stdin)) fail("a line is too long", "lines must end in LF or CR LF");
    return 1;
}

static void print_events(hw_classifier *classifier, double origin) {
    hw_verdict verdict;
    while (hw_classifier_next_verdict(classifier, &verdict) > 0)
        printf("%s %.17g %s %.9g\n", verdict.confirmed ? "confirmed" : "withdrawn", origin + verdict.onset,
               SHAPES[verdict.shape], verdict.amplitude);
    hw_event event;
    while (hw_classifier_next_event(classifier, &event) > 0)
        printf("event %.17g %.17g %s %.9g\n", origin + event.onset, origin + event.offset, STATES[event.state],
               event.amplitude);
}

int main(int argc, char **argv) {
    if (hw_abi_version() != HW_ABI_VERSION) fail("headwise", "the library and the header differ in version");
    uint32_t model_size = 0;
    uint8_t *model = argc > 1 ? read_model(argv[1], &model_size) : NULL;
    hw_classifier *classifier = malloc(hw_classifier_size());
    check(hw_classifier_init(classifier, hw_classifier_size(), model, model_size));

    char line[LONGEST_LINE];
    const Columns at = read_header(read_line(line) ? line : "the input is empty");
    double origin = 0;
    while (read_line(line)) {
        double row[MOST_NUMBERS];
        hw_sample sample;
        read_numbers(line, at, row, &origin);
        check(hw_classifier_push_head(classifier, row[0], &row[1], at.position ? &row[at.position] : NULL));
        check(hw_classifier_push_eye(classifier, row[at.gaze_time], at.gaze ? &row[at.gaze] : NULL));
        check(hw_classifier_read(classifier, &sample));
        printf("sample %.17g %s %.9g %.9g\n", origin + row[0], STATES[sample.state], sample.p_gesture, sample.speed);
        print_events(classifier, origin);
    }
    check(hw_classifier_finish(classifier));
    print_events(classifier, origin);

    free(classifier);
    free(model);
    return 0;
}
