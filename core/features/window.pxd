"""Sums and maxima over a sliding window, in constant time a step and with no drift.

Steps arrive in blocks as long as the window. A finished block is folded, in place, into totals from each row
to its end; the window is then one such total plus the running total of the new block. Nothing is ever
subtracted, so no rounding outlives the window.

A window is `length + 2` rows of `lanes` numbers: the block, a row that changes no total, and the running total.
"""

cdef enum:
    LONGEST = 64
    ROWS = LONGEST + 2

cdef enum Kind:
    SUM
    MAXIMUM


cdef inline double combine(Kind kind, double a, double b) noexcept nogil:
    return a + b if kind == SUM else max(a, b)


cdef inline void fill(double* rows, int length, int lanes, const double* row) noexcept nogil:
    """Makes a finished block of one repeated row."""
    cdef int i, lane
    for i in range(length):
        for lane in range(lanes):
            rows[i * lanes + lane] = row[lane]


cdef inline void slide(
    double* rows, int length, int lanes, Kind kind, int place, const double* row, double* totals
) noexcept nogil:
    """Adds a row at its place in the block, and gives each lane's total over the window."""
    cdef double* running = &rows[(length + 1) * lanes]
    cdef int i, lane
    if place == 0:
        for lane in range(lanes):
            rows[length * lanes + lane] = running[lane] = 0.0 if kind == SUM else -1e300
        for i in range(length - 2, 0, -1):
            for lane in range(lanes):
                rows[i * lanes + lane] = combine(kind, rows[i * lanes + lane], rows[(i + 1) * lanes + lane])
    for lane in range(lanes):
        rows[place * lanes + lane] = row[lane]
        running[lane] = combine(kind, running[lane], row[lane])
        totals[lane] = combine(kind, running[lane], rows[(place + 1) * lanes + lane])
