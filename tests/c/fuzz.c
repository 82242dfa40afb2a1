/* Throws seeded nonsense at the classifier's C interface and its model loader. Built with sanitizers.
 *
 *     fuzz ROUNDS MODEL...
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "headwise.h"
#include "headwise_detectors.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

static uint64_t seed = 1;

static uint32_t below(uint32_t limit) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(seed >> 33) % limit;
}

static double jitter(void) { return below(2001) / 1000.0 - 1; }

static double nonsense(void) {
    const double values[] = {NAN, INFINITY, -INFINITY, 0, 1e308, -1e308, 1e-320, 1e290, 1e19, -1, 1, 0.1, 1e-5, 4e9};
    return values[below(sizeof values / sizeof *values)];
}

static double mostly(double value, uint32_t odds) { return below(odds) ? value : nonsense(); }

/* Changes a few bytes, mostly near the front, and mends the checksum so that the deeper checks are reached. */
static void mutate(uint8_t *model, uint32_t size) {
    for (uint32_t n = below(4); n > 0; n--) model[below(below(2) ? size : size < 400 ? size : 400)] = (uint8_t)below(256);
    uint32_t low = 1, high = 0;
    for (uint32_t i = 12; i < size; i++) low = (low + model[i]) % 65521, high = (high + low) % 65521;
    if (size >= 12) memcpy(model + 8, &(uint32_t){high << 16 | low}, 4);
}

static void drive(hw_classifier *classifier, hw_detector *detector) {
    const uint32_t odds = 20u << below(12);
    const double interval = 0.0005 * (1 + below(80)), pace = below(30), reach = below(40) / 100.0;
    double time = mostly(jitter() * 1000, 8);
    for (int i = 0; i < 600; i++) {
        time = below(odds) ? time + interval : below(2) ? time + jitter() : nonsense();
        const double turn = reach * sin(pace * i * interval);
        double head[] = {turn / 3, turn, 0, 1}, place[] = {turn, 1, jitter() / 99}, eye[] = {jitter() / 99 - 2 * turn, 0, 1};
        head[below(4)] += mostly(0, odds), place[below(3)] += mostly(0, odds), eye[below(3)] += mostly(0, odds);
        if (!below(odds)) hw_classifier_set(classifier, (int32_t)below(10) - 1, nonsense());
        if (!below(odds)) REQUIRE(hw_classifier_finish(classifier) == HW_OK && hw_detector_finish(detector) == HW_OK);
        REQUIRE(hw_classifier_push_head(classifier, time, head, below(99) ? place : NULL) == HW_OK);
        REQUIRE(hw_classifier_push_eye(classifier, mostly(time, odds), below(odds) ? eye : NULL) == HW_OK);
        REQUIRE(hw_detector_push(detector, time, head) == HW_OK);

        hw_sample sample;
        hw_event event;
        hw_verdict verdict;
        REQUIRE(hw_classifier_read(classifier, &sample) == HW_OK);
        REQUIRE(sample.state >= HW_STILL && sample.state <= HW_UNKNOWN);
        REQUIRE(!(sample.p_gesture < 0 || sample.p_gesture > 1));
        while (!below(4) && hw_classifier_next_event(classifier, &event) > 0)
            REQUIRE(event.offset >= event.onset && event.amplitude >= 0 && event.state != HW_STILL);
        while (!below(4) && hw_classifier_next_verdict(classifier, &verdict) > 0)
            REQUIRE(verdict.time >= verdict.offset && verdict.offset >= verdict.onset && verdict.shape != HW_NO_SHAPE);
    }
}

int main(int argc, char **argv) {
    const uint32_t size = hw_classifier_size();
    hw_classifier *classifier = calloc(1, size);
    hw_detector *detector = malloc(hw_detector_size());
    REQUIRE(hw_classifier_finish(classifier) == HW_BAD_MEMORY && hw_classifier_finish(NULL) == HW_BAD_MEMORY);
    REQUIRE(hw_classifier_init(classifier, size - 1, NULL, 0) == HW_BAD_MEMORY);

    int loaded = 0, refused = 0;
    static uint8_t original[1 << 20];
    for (int path = 2; path < argc; path++) {
        FILE *file = fopen(argv[path], "rb");
        const uint32_t whole = (uint32_t)fread(original, 1, sizeof original, file);
        fclose(file);
        for (int round = atoi(argv[1]); round > 0; round--) {
            const uint32_t length = below(20) ? whole : 1 + below(whole);
            uint8_t *model = memcpy(malloc(length), original, length);
            mutate(model, length);
            const int sound = hw_classifier_init(classifier, size, model, length) == HW_OK;
            loaded += sound, refused += !sound;
            if (!sound) REQUIRE(hw_classifier_init(classifier, size, NULL, 0) == HW_OK);
            REQUIRE(hw_classifier_push_head(classifier, 0, NULL, NULL) == HW_BAD_ARGUMENT);
            REQUIRE(hw_classifier_read(classifier, NULL) == HW_BAD_ARGUMENT);
            REQUIRE(hw_classifier_set(classifier, HW_HEAD_ONLY, below(2)) == HW_OK);
            REQUIRE(hw_detector_init(detector, hw_detector_size(), (int32_t)below(5), NULL, 0) == HW_OK);
            drive(classifier, detector);
            free(model);
        }
    }
    printf("%d %d\n", loaded, refused);
    free(classifier);
    free(detector);
    return 0;
}
