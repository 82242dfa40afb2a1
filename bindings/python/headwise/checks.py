"""What `classify` and `detect` ask of a recording, which may have come from arrays and not through a reader."""

from headwise.errors import HeadwiseError
from headwise.reading.time_checks import check_clocks, check_time
from headwise.recording import Recording

__all__ = ["check_gaze", "check_time"]


def check_gaze(recording: Recording) -> list[str]:
    """The readers' checks of the eye's clock, signs and frame, unless a reader has made them. Returns warnings."""
    if recording.gaze is None or recording.gaze_checked:
        return []
    from headwise.reading import agreement
    from headwise.reading.layout_reading import built_in

    doubts = check_clocks(recording, "gaze_time must be in seconds, on the clock of time")
    judged = agreement.judge(recording, built_in()["headwise"], quick=True)
    if judged and judged.better and judged.certain:
        raise HeadwiseError(
            f"{recording.name}: {judged.mistake()}. A Recording takes quaternions as x y z w and gaze in the head's "
            "frame, with x right, y up and z forward. If the data is right, pass check=False"
        )
    return [*doubts, judged.mistake()] if judged and judged.better else doubts
