// One of a child's streams, as the shim reads it: a pipe with one read always under way.
#include "os/win32/internal.h"

enum { PIPE_SIZE = 65536 };

static void close_capture(Capture *capture) {
    CloseHandle(capture->reader);
    CloseHandle(capture->reading.hEvent);
    capture->reader = NULL;
}

static void start_reading(Capture *capture) {
    if (!ReadFile(capture->reader, capture->block, sizeof capture->block, NULL,
                  &capture->reading) &&
        GetLastError() != ERROR_IO_PENDING)
        close_capture(capture);
}

// Only a named pipe can be read without blocking.
HANDLE capture_open(Capture *capture, const Launch *launch, Child *child, int stream) {
    if ((stream == FILE_STDOUT ? launch->output : launch->errors) == INHERIT)
        return NULL;
    const wchar_t *name = wide_from_text(text_format("\\\\.\\pipe\\nvcc-shim-%lu-%d-%" PRIx64,
                                                     GetCurrentProcessId(), stream, uv_hrtime()));
    DWORD mode = PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    HANDLE reader =
        CreateNamedPipeW(name, mode, PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_SIZE, 0, NULL);
    if (reader == INVALID_HANDLE_VALUE)
        return NULL;
    HANDLE writer =
        CreateFileW(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (writer == INVALID_HANDLE_VALUE) {
        CloseHandle(reader);
        return NULL;
    }
    capture->reader = reader;
    capture->reading.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    capture->launch = *launch;
    capture->child = child;
    capture->stream = stream;
    start_reading(capture);
    return writer;
}

void capture_read(Capture *capture) {
    DWORD size;
    if (!GetOverlappedResult(capture->reader, &capture->reading, &size, TRUE)) {
        close_capture(capture);
        return;
    }
    stream_deliver(&capture->launch, capture->child, capture->stream, capture->block, size);
    start_reading(capture);
}

void capture_finish(Capture *capture) {
    // A read that found bytes has completed already. The first that finds none is cancelled.
    while (capture->reader) {
        CancelIo(capture->reader);
        capture_read(capture);
    }
}
