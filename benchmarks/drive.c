/* drive ROWS JOB: pushes a file of rows one at a time, as an application would, and prints the seconds taken.
 * A row is time, a quaternion, a gaze direction and a position. JOB is a detector's number, or -1 for the classifier. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "headwise_detectors.h"

enum { WIDTH = 11 };

/* A single instruction, which parts one row from the next in a trace. */
__attribute__((noinline)) void between_rows(void) { __asm__ volatile(""); }

static void classify(const double *row, const double *end) {
    hw_classifier *classifier = malloc(hw_classifier_size());
    hw_sample sample;
    hw_event event;
    if (hw_classifier_init(classifier, hw_classifier_size(), NULL, 0) < 0) abort();
    for (; between_rows(), row < end; row += WIDTH) {
        hw_classifier_push_head(classifier, row[0], row + 1, row + 8);
        hw_classifier_push_eye(classifier, row[0], row + 5);
        hw_classifier_read(classifier, &sample);
        while (hw_classifier_next_event(classifier, &event) > 0) {}
    }
    free(classifier);
}

static void detect(const double *row, const double *end, int32_t method) {
    hw_detector *detector = malloc(hw_detector_size());
    hw_movement movement;
    if (hw_detector_init(detector, hw_detector_size(), method, NULL, 0) < 0) abort();
    for (; between_rows(), row < end; row += WIDTH) {
        hw_detector_push(detector, row[0], row + 1);
        while (hw_detector_next_movement(detector, &movement) > 0) {}
    }
    free(detector);
}

static double now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + clock.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file || fseek(file, 0, SEEK_END)) return 2;
    const size_t count = ftell(file) / sizeof(double);
    double *rows = malloc(count * sizeof(double));
    rewind(file);
    if (!rows || fread(rows, sizeof(double), count, file) != count) return 2;

    const int job = atoi(argv[2]);
    const double began = now();
    if (job < 0) classify(rows, rows + count);
    else detect(rows, rows + count, job);
    printf("%.9f\n", now() - began);
    return 0;
}
