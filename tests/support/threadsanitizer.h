#pragma once

/// For a test that uses QProcess, whose way of starting a program ThreadSanitizer does not survive.
#ifdef CGSCENE_PLAIN_THREADS
#define SKIP_UNDER_THREAD_SANITIZER() QSKIP("QProcess does not work under ThreadSanitizer.")
#else
#define SKIP_UNDER_THREAD_SANITIZER() void()
#endif
