"""Stands in for TI's tflite_runtime: the real LiteRT computes, and the stand-in C7x takes its time and prints."""

import ctypes
import os

from ai_edge_litert import interpreter as litert

KEYS = {
    "artifacts_folder",
    "debug_level",
    "priority",
    "max_pre_empt_delay",
    "core_number",
    "core_start_idx",
    "advanced_options:flow_ctrl",
    "advanced_options:temp_buffer_dir",
}
# These follow tidl_runtime.h.
READY, MISSING_FILES = 0, 1
RUN_FIELDS = ["ts:run_start", "ts:run_end", "ddr:read_start", "ddr:read_end", "ddr:write_start", "ddr:write_end"]
SUBGRAPH_FIELDS = ["copy_in_start", "copy_in_end", "proc_start", "proc_end", "copy_out_start", "copy_out_end"]


class BenchmarkData(ctypes.Structure):
    _fields_ = (("run", ctypes.c_uint64 * 6), ("subgraphs", ctypes.c_uint64 * 128 * 6), ("count", ctypes.c_uint32))


class Delegate:
    def __init__(self, library, options):
        self.library = ctypes.CDLL(library)
        self.library.standInLatestRun.restype = ctypes.POINTER(BenchmarkData)
        self.options = {str(key): str(value) for key, value in options.items()}
        if "artifacts_folder" not in self.options or not self.options.keys() <= KEYS:
            raise ValueError(f"Failed to load delegate from {library}\nbad options: {sorted(self.options)}")


def load_delegate(library, options=None):
    return Delegate(library, options or {})


class Interpreter(litert.Interpreter):
    _tidl = None

    def __init__(self, model_path=None, model_content=None, experimental_delegates=None, num_threads=None):
        super().__init__(model_path=model_path, model_content=model_content, num_threads=num_threads)
        for delegate in experimental_delegates or []:
            folder = os.fsencode(delegate.options["artifacts_folder"])
            opening = delegate.library.standInOpen(folder, int(delegate.options.get("debug_level", 0)), 11, True)
            if opening == MISSING_FILES:
                raise RuntimeError("Failed to apply the delegate")
            # When the firmware refuses a network, TFLite carries on and only the printed errors tell.
            if opening == READY:
                self._tidl = delegate.library

    def __del__(self):
        if self._tidl:
            self._tidl.standInClose()

    def invoke(self):
        if self._tidl:
            self._tidl.standInBeginRun()
        super().invoke()
        if self._tidl:
            self._tidl.standInEndRun()

    def get_TI_benchmark_data(self):
        latest = self._tidl.standInLatestRun().contents if self._tidl else BenchmarkData()
        data = dict(zip(RUN_FIELDS, latest.run, strict=True))
        for field, times in zip(SUBGRAPH_FIELDS, latest.subgraphs, strict=True):
            data |= {f"ts:subgraph_{index}_{field}": times[index] for index in range(latest.count)}
        return data
