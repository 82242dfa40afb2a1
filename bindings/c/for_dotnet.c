/* Part of every library from `headwise build`, for the C# layer: under Mono, four calls a sample cost 30% more. */
#include "headwise.h"

/* `row` is time, rotation, position, gaze and the gaze's time. Pushes both streams and reads `sample`.
 * Returns as hw_classifier_next_event does, or 0 if `event` is null. */
HW_API int32_t hw_dotnet_push_row(hw_classifier *classifier, const double *row, hw_sample *sample, hw_event *event) {
    hw_classifier_push_head(classifier, row[0], &row[1], &row[5]);
    hw_classifier_push_eye(classifier, row[11], &row[8]);
    hw_classifier_read(classifier, sample);
    return event ? hw_classifier_next_event(classifier, event) : 0;
}
