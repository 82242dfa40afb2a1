/* Times the classifier from C, for classifier.py. A row is time, a quaternion, a gaze direction and a position. */
#include <stdlib.h>
#include <time.h>

#include "headwise.h"

static double now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + clock.tv_nsec * 1e-9;
}

/* Returns the seconds taken in all. With `each`, it also gives each row's seconds and state. */
double run(const double *rows, long count, const uint8_t *model, uint32_t model_size, double *each, int32_t *states) {
    hw_classifier *classifier = malloc(hw_classifier_size());
    if (hw_classifier_init(classifier, hw_classifier_size(), model, model_size) != HW_OK) abort();
    const double start = now();
    for (long i = 0; i < count; i++) {
        const double *row = rows + 11 * i, before = each ? now() : 0;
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
