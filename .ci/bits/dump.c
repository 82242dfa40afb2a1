/* dump ROWS OUT: writes every byte that the classifier and the five detectors give for a file of rows.
 * A row is 12 doubles: time, rotation, position, gaze and the gaze's time. dump.mjs does the same for WebAssembly. */
#include <stdio.h>
#include <stdlib.h>

#include "headwise_detectors.h"

static FILE *in, *out;
static double row[12];

#define WRITE(value) fwrite(&(value), sizeof(value), 1, out)

/* Writes either the samples, or the verdicts and events. */
static void classify(int samples) {
    hw_classifier *classifier = malloc(hw_classifier_size());
    hw_sample sample;
    hw_verdict verdict;
    hw_event event;
    if (hw_classifier_init(classifier, hw_classifier_size(), NULL, 0) < 0) exit(1);
    for (rewind(in); fread(row, sizeof row, 1, in);) {
        hw_classifier_push_head(classifier, row[0], &row[1], &row[5]);
        hw_classifier_push_eye(classifier, row[11], &row[8]);
        hw_classifier_read(classifier, &sample);
        if (samples) WRITE(sample);
        while (!samples && hw_classifier_next_verdict(classifier, &verdict) > 0) WRITE(verdict);
        while (!samples && hw_classifier_next_event(classifier, &event) > 0) WRITE(event);
    }
    free(classifier);
}

static void detect(int32_t method) {
    hw_detector *detector = malloc(hw_detector_size());
    hw_motion motion;
    hw_movement movement;
    if (hw_detector_init(detector, hw_detector_size(), method, NULL, 0) < 0) exit(1);
    for (rewind(in); fread(row, sizeof row, 1, in);) {
        hw_detector_push(detector, row[0], &row[1]);
        hw_detector_read(detector, &motion);
        WRITE(motion);
        while (hw_detector_next_movement(detector, &movement) > 0) WRITE(movement);
    }
    free(detector);
}

int main(int argc, char **argv) {
    if (argc != 3 || !(in = fopen(argv[1], "rb")) || !(out = fopen(argv[2], "wb"))) return 2;
    classify(1);
    classify(0);
    for (int32_t method = HW_SVT; method <= HW_TREE; method++) detect(method);
    return fclose(out) != 0;
}
