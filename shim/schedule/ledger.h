// The file in which the shims of one memory pool list their steps.
//
// A seat belongs to whoever holds its lock, and only its owner writes it. Everything in the file
// has a checksum, and owners keep writing their seats, so a damaged ledger mends itself. Without a
// ledger, each function acts as if this step were the only one.
#pragma once

#include <stdbool.h>

#include "os/sharing.h"
#include "schedule/policy.h"
#include "settings/settings.h"

// How often an owner must publish its seat. One that falls silent, as after Ctrl-Z, is passed over.
enum { STARTED_BEAT_MS = 100, WAITING_BEAT_MS = 1500 };

// What one review leaves for the next. Times are on the monotonic clock.
typedef struct {
    double reviewed;
    double spare;
    double measured; // when `available` was read
    double available;
    double falling;
    double reading;         // the latest `available`, however soon after the one before
    double used_at_reading; // by all steps, when it first showed
    double evicted;
    double after_eviction; // what was available then
    int64_t called;        // a seat that must act, in case its bell is gone; or -1
    uint64_t explained;    // a long wait has been, since the ledger was last empty
} Notes;

typedef struct {
    const char *root;
    const char *name;
    int64_t number; // of this step's seat; -1 until it has one
    int file;       // negative when there is no ledger
    uint32_t gate;  // the lock that ledger_lock took
    bool only_looks;
} Ledger;

// On the machine's monotonic clock, whichever time namespace this process is in.
double monotonic_seconds(void);
// The same, for a time that clock_nanoseconds gave.
double monotonic_seconds_at(uint64_t nanoseconds);

// Where a ledger may be, the best first. Only the last two depend on the environment.
Strings ledger_roots(const Settings *settings);
// The ledger under the first root that has a private folder, room and file locks.
Ledger ledger_find(Strings roots, uint64_t memory_pool);
// The same one if it exists, for a reader that makes and writes nothing.
Ledger ledger_look(Strings roots, uint64_t memory_pool);
// Under this root or nowhere.
Ledger ledger_open(const char *root, uint64_t memory_pool);
// Warns, once in a build, that none of the roots has a ledger.
void ledger_warn_of_none(Strings roots, uint64_t build);
void ledger_close(Ledger *ledger);

// Decisions are made one at a time, but a holder that is stopped delays the others only briefly.
void ledger_lock(Ledger *ledger);
void ledger_unlock(const Ledger *ledger);

// The other live steps, but for those more than `patience` seconds late with their beat.
Claims ledger_read(const Ledger *ledger, double patience);
// Takes a seat the first time. An empty seat gives it up.
void ledger_publish(Ledger *ledger, const Seat *seat);

Wakeup *ledger_listen(const Ledger *ledger);
// Wakes a seat's owner. False when it has died, and then the seat is cleared.
bool ledger_ring(const Ledger *ledger, uint32_t number);

Notes ledger_notes(const Ledger *ledger);
bool ledger_write_notes(const Ledger *ledger, const Notes *notes);
void ledger_samples(const Ledger *ledger, Samples *samples);
void ledger_write_samples(const Ledger *ledger, const Samples *samples);
