/* The yardstick: what a C caller does for each sample. Returns the number of events, for C# to match. */
#include <stdlib.h>

#include "headwise.h"

int32_t classify_in_c(const double *rows, int32_t count) {
    hw_classifier *classifier = malloc(hw_classifier_size());
    hw_sample sample;
    hw_event event;
    int32_t events = 0;
    hw_classifier_init(classifier, hw_classifier_size(), NULL, 0);
    for (const double *row = rows; row < rows + 12 * count; row += 12) {
        hw_classifier_push_head(classifier, row[0], &row[1], &row[5]);
        hw_classifier_push_eye(classifier, row[11], &row[8]);
        hw_classifier_read(classifier, &sample);
        while (hw_classifier_next_event(classifier, &event) > 0) events++;
    }
    free(classifier);
    return events;
}
