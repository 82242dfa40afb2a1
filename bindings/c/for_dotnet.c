/* Part of every library from `headwise build`, for the C# layer: under Mono, four calls a sample cost 30% more. */
#include "headwise.h"

enum { EVENT = 1, VERDICT = 2 };

/* Fills whichever of `event` and `verdict` is not yet `held`, if one is waiting. Returns which are held now. */
HW_API int32_t hw_dotnet_fetch(hw_classifier *classifier, hw_event *event, hw_verdict *verdict, int32_t held) {
    if (!(held & EVENT) && hw_classifier_next_event(classifier, event) > 0) held |= EVENT;
    if (!(held & VERDICT) && hw_classifier_next_verdict(classifier, verdict) > 0) held |= VERDICT;
    return held;
}

/* `row` is time, rotation, position, gaze and the gaze's time. Pushes both streams, reads `sample`, and fetches. */
HW_API int32_t hw_dotnet_push(hw_classifier *classifier, const double *row, hw_sample *sample, hw_event *event,
                              hw_verdict *verdict, int32_t held) {
    hw_classifier_push_head(classifier, row[0], &row[1], &row[5]);
    hw_classifier_push_eye(classifier, row[11], &row[8]);
    hw_classifier_read(classifier, sample);
    return hw_dotnet_fetch(classifier, event, verdict, held);
}
