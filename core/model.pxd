"""Checks a model file's bytes and reads them in place. docs/models.md describes the format."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from core.abi_types cimport HW_DAMAGED_MODEL, HW_NEWER_MODEL, HW_OK
from core.features cimport bank
from core.features.window cimport LONGEST
from core.forest cimport Forest, Node, is_sound
from core.preface cimport Preface, check_preface

cdef enum:
    MAGIC = 0x4d425748  # "HWBM"
    FORMAT_VERSION = 1
    SHORTEST_WINDOW = 8

cdef struct Thresholds:
    float enter_margin, enter_evidence, leave_margin, leave_evidence

cdef struct Header:
    Preface preface
    uint16_t window, stride
    uint32_t inputs, trees, nodes
    float base_margin
    Thresholds thresholds

cdef struct Model:
    const Header* header
    const bank.Input* inputs
    Forest forest


cdef inline bint is_modest(float value, float least) noexcept nogil:
    return least <= value <= 1000


cdef inline int load(Model* model, const uint8_t* data, uint32_t size) noexcept nogil:
    cdef const Header* header = <const Header*>data
    cdef int status = check_preface(data, size, MAGIC, FORMAT_VERSION, sizeof(Header))
    if status != HW_OK:
        return status
    cdef uint64_t nodes_at = sizeof(Header) + <uint64_t>header.inputs * sizeof(bank.Input)
    if (
        size != nodes_at + <uint64_t>header.nodes * sizeof(Node)
        or header.inputs > bank.MOST_INPUTS
        or not SHORTEST_WINDOW <= header.window <= LONGEST
        or header.stride not in (1, 2, 4)
        or not is_modest(header.thresholds.enter_margin, -1000) or not is_modest(header.thresholds.enter_evidence, 0)
        or not is_modest(header.thresholds.leave_margin, -1000) or not is_modest(header.thresholds.leave_evidence, 0)
    ):
        return HW_DAMAGED_MODEL

    model.header = header
    model.inputs = <const bank.Input*>(data + sizeof(Header))
    model.forest = Forest(<const Node*>(data + nodes_at), header.nodes, header.trees, header.base_margin)
    cdef uint32_t i
    for i in range(header.inputs):
        if not bank.is_known(model.inputs[i].code):
            return HW_NEWER_MODEL
        if model.inputs[i].lag % header.stride:
            return HW_DAMAGED_MODEL
    if not bank.history_fits(model.inputs, header.inputs, header.stride) or not is_sound(&model.forest, header.inputs):
        return HW_DAMAGED_MODEL
    return HW_OK
