"""Finds the runs in a column. Python's loops would cost a recording with many trials more than its detector."""

import numpy as np

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.object cimport PyObject

cdef frozenset MISSING = frozenset({"nan", "NaN", "n/a", "N/A", "NA", "<NA>"})


cdef str text_of(cell):
    cdef str text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
    return "" if cell is None or text in MISSING else text


cdef list changes(cells):
    """Row 0, and the rows that may differ from the one before."""
    if cells.dtype != object:
        known = cells == cells
        return [0, *(np.flatnonzero((cells[1:] != cells[:-1]) & (known[1:] | known[:-1])) + 1).tolist()]
    cdef list rows = [0]
    cdef Py_buffer buffer
    cdef Py_ssize_t row
    PyObject_GetBuffer(cells, &buffer, PyBUF_C_CONTIGUOUS)
    cdef PyObject** objects = <PyObject**>buffer.buf
    try:
        for row in range(1, len(cells)):
            if objects[row] != objects[row - 1]:
                before, now = <object>objects[row - 1], <object>objects[row]
                if type(now) is not type(before) or now != before:  # pandas' NA cannot be compared
                    rows.append(row)
    finally:
        PyBuffer_Release(&buffer)
    return rows


def texts_and_starts(cells):
    """Each run's value as text, which is empty if the value is missing, and its first row. `cells` is not empty."""
    cdef list rows = changes(np.ascontiguousarray(cells)), texts = [], starts = []
    cdef list values = cells[rows].tolist()
    cdef str text, before = None
    cdef Py_ssize_t run
    for run in range(len(rows)):
        text = text_of(values[run])
        if text != before:  # missing values need not equal each other
            texts.append(text)
            starts.append(rows[run])
            before = text
    return texts, starts
