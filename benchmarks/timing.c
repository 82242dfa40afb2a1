/* Pushes rows one at a time, as an application would. A row is time, a quaternion, a gaze direction and a position.
 *
 * As a library it gives `run`. As a program, `timing ROWS JOB` prints the seconds that a file of rows takes, where JOB
 * is a detector's number, or -1 for the classifier. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "headwise_detectors.h"

enum { WIDTH = 11 };

/* A single instruction, which parts one row from the next in a trace. */
__attribute__((noinline)) static void between_rows(void) { __asm__ volatile(""); }

static double now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + clock.tv_nsec * 1e-9;
}

/* Returns the seconds that the classifier takes in all. With `each`, it also gives each row's seconds and state. */
double run(const double *rows, long count, const uint8_t *model, uint32_t model_size, double *each, int32_t *states) {
    hw_classifier *classifier = malloc(hw_classifier_size());
    if (hw_classifier_init(classifier, hw_classifier_size(), model, model_size) != HW_OK) abort();
    const double start = now();
    for (long i = 0; between_rows(), i < count; i++) {
        const double *row = rows + WIDTH * i, before = each ? now() : 0;
        hw_sample sample;
        hw_event event;
        hw_classifier_push_head(classifier, row[0], row + 1, row + 8);
        hw_classifier_push_eye(classifier, row[0], row + 5);
        hw_classifier_read(classifier, &sample);
        while (hw_classifier_next_event(classifier, &event) > 0) {}
        if (each) each[i] = now() - before, states[i] = sample.state;
    }
    const double seconds = now() - start;
    free(classifier);
    return seconds;
}

static double detect(const double *rows, long count, int32_t method) {
    hw_detector *detector = malloc(hw_detector_size());
    if (hw_detector_init(detector, hw_detector_size(), method, NULL, 0) != HW_OK) abort();
    const double start = now();
    for (long i = 0; between_rows(), i < count; i++) {
        const double *row = rows + WIDTH * i;
        hw_movement movement;
        hw_detector_push(detector, row[0], row + 1);
        while (hw_detector_next_movement(detector, &movement) > 0) {}
    }
    const double seconds = now() - start;
    free(detector);
    return seconds;
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file || fseek(file, 0, SEEK_END)) return 2;
    const size_t row_size = WIDTH * sizeof(double), count = ftell(file) / row_size;
    double *rows = malloc(count * row_size);
    rewind(file);
    if (!rows || fread(rows, row_size, count, file) != count) return 2;

    const int job = atoi(argv[2]);
    printf("%.9f\n", job < 0 ? run(rows, count, NULL, 0, NULL, NULL) : detect(rows, count, job));
    return 0;
}
