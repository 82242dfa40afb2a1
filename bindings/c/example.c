/* Classifies samples from standard input, and prints each state and each movement.
 *
 *     example [MODEL.hwm] < samples.csv
 *
 * The input is headwise's own CSV, with its columns in their usual order.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "headwise.h"

enum { COLUMNS = 12 }; /* time, rotation, position, gaze and its time */

static const char *const STATES[] = {"still", "head_gaze", "head_gesture", "unknown"};

static void check(int32_t status) {
    if (status < 0) {
        fprintf(stderr, "headwise: %s\n", hw_status_text(status));
        exit(1);
    }
}

static uint8_t *read_file(const char *path, uint32_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    fseek(file, 0, SEEK_END);
    *size = (uint32_t)ftell(file);
    rewind(file);
    uint8_t *bytes = malloc(*size + 1);
    *size = bytes ? (uint32_t)fread(bytes, 1, *size, file) : *size;
    fclose(file);
    return bytes;
}

/* Where a name is among the first columns of the header, or else 0, which is the time's place. */
static int column(const char *header, const char *name) {
    const char *found = strstr(header, name);
    int commas = 0;
    for (; found && header < found; header++) commas += *header == ',';
    return commas + (strcmp(name, "gaze_time") ? 2 : 0) < COLUMNS ? commas : 0;
}

static void read_cells(const char *line, double *cells, int count) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        double value = line ? strtod(line, &end) : NAN;
        cells[i] = end == line ? NAN : value;
        line = line && (line = strchr(line, ',')) ? line + 1 : NULL;
    }
}

static void print_events(hw_classifier *classifier) {
    hw_event event;
    while (hw_classifier_next_event(classifier, &event) > 0)
        printf("event %.17g %.17g %s %.9g\n", event.onset, event.offset, STATES[event.state], event.amplitude);
}

int main(int argc, char **argv) {
    if (hw_abi_version() != HW_ABI_VERSION) {
        fprintf(stderr, "headwise: the library and the header differ in version\n");
        return 1;
    }
    uint32_t model_size = 0;
    uint8_t *model = argc > 1 ? read_file(argv[1], &model_size) : NULL;
    hw_classifier *classifier = malloc(hw_classifier_size());
    check(hw_classifier_init(classifier, hw_classifier_size(), model, model_size));

    char line[4096] = "";
    if (!fgets(line, sizeof line, stdin) || !strstr(line, "time,head_qx,head_qy,head_qz,head_qw")) {
        fprintf(stderr, "example: the input must be headwise's own CSV, header and all\n");
        exit(1);
    }
    const int position = column(line, "head_x"), gaze = column(line, "gaze_x"), gaze_time = column(line, "gaze_time");
    while (fgets(line, sizeof line, stdin)) {
        double row[COLUMNS];
        hw_sample sample;
        read_cells(line, row, COLUMNS);
        check(hw_classifier_push_head(classifier, row[0], &row[1], position ? &row[position] : NULL));
        check(hw_classifier_push_eye(classifier, row[gaze_time], gaze ? &row[gaze] : NULL));
        check(hw_classifier_read(classifier, &sample));
        printf("sample %.17g %s %.9g %.9g\n", row[0], STATES[sample.state], sample.p_gesture, sample.speed);
        print_events(classifier);
    }
    check(hw_classifier_finish(classifier));
    print_events(classifier);

    free(classifier);
    free(model);
    return 0;
}
