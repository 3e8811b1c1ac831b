#include "diagnose/scan.h"

#include "diagnose/matcher.h"

enum {
    LONGEST_SHORT_GAP = 240,
    // The window keeps this much behind the matcher and ahead of it, for looking around a match.
    BEHIND = 2048,
    AHEAD = 160,
    WINDOW = 64 * 1024,
};

// A phrase of some pattern, and the latest place where the pattern matched as far as this phrase.
// A place is an offset in the whole text, once plain_text_copy has cleaned it.
typedef struct {
    const Phrase *phrase;
    size_t length;
    size_t diagnosis;
    uint64_t start; // of the earliest phrase that only short gaps part from this one
    uint64_t end;   // 0 until it has matched
} PhraseProgress;

struct Scan {
    Diagnoses diagnoses;
    Matcher matcher;
    VEC(PhraseProgress) progress; // in the order of the matcher's phrases
    bool *found;                  // for each diagnosis
    char window[WINDOW];

    ScanMatches matches;
    EscapeState escape;
    uint32_t state;
    uint64_t line;
    uint64_t window_place;
    size_t matched; // how much of the window the matcher has seen
    size_t filled;
};

static void begin_text(Scan *scan) {
    VEC_EACH (progress, &scan->progress)
        progress->end = 0;
    memset(scan->found, 0, scan->diagnoses.count);
    scan->matches = (ScanMatches){0};
    scan->escape = ESCAPE_NONE;
    scan->state = 0;
    scan->line = 1;
    scan->window_place = scan->matched = scan->filled = 0;
}

Scan *scan_start(Diagnoses diagnoses, OutputSource source) {
    Scan *scan = NEW(Scan);
    Strings texts = {0};
    for (size_t i = 0; i < diagnoses.count; i++) {
        VEC_EACH (phrase, &diagnoses.items[i].phrases) {
            if (!(phrase->sources & source))
                continue;
            strings_push(&texts, phrase->text);
            VEC_PUSH(&scan->progress, (PhraseProgress){.phrase = phrase,
                                                       .length = matcher_length(phrase->text),
                                                       .diagnosis = i});
        }
    }
    scan->diagnoses = diagnoses;
    scan->matcher = matcher_make(texts);
    scan->found = arena_alloc(diagnoses.count + 1);
    begin_text(scan);
    return scan;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static size_t reach_behind(const Scan *scan) {
    return scan->matched > BEHIND ? scan->matched - BEHIND : 0;
}

static size_t reach_ahead(const Scan *scan) {
    return scan->matched + AHEAD < scan->filled ? scan->matched + AHEAD : scan->filled;
}

// Where in the window the phrase that has just matched begins.
static size_t phrase_start(const Scan *scan, size_t length) {
    size_t at = scan->matched;
    for (size_t limit = reach_behind(scan); length && at > limit;)
        length -=
            scan->matcher.column_of[(uint8_t)scan->window[--at]] != scan->matcher.column_of[' '];
    return at;
}

static bool starts_inside_word(const Scan *scan, size_t start) {
    return start > reach_behind(scan) && is_in_word(scan->window[start - 1]) &&
           is_in_word(scan->window[start]);
}

static bool is_at_line_end(const Scan *scan) {
    size_t at = scan->matched;
    while (at < reach_ahead(scan) && scan->window[at] == ' ')
        at++;
    return at == reach_ahead(scan) || is_line_end(scan->window[at]);
}

static void add_match(Scan *scan, const PhraseProgress *progress) {
    size_t start = reach_behind(scan);
    if (progress->start > scan->window_place + start)
        start = (size_t)(progress->start - scan->window_place);
    uint64_t line = scan->line;
    for (size_t at = start; at < scan->matched; at++)
        line -= scan->window[at] == '\n';

    size_t first = start;
    while (first > reach_behind(scan) && start - first < AHEAD &&
           !is_line_end(scan->window[first - 1]))
        first--;
    size_t last = scan->matched;
    while (last < reach_ahead(scan) && !is_line_end(scan->window[last]))
        last++;

    scan->found[progress->diagnosis] = true;
    VEC_PUSH(&scan->matches, (ScanMatch){&scan->diagnoses.items[progress->diagnosis], line,
                                         plain_text_line(scan->window + first, last - first)});
}

static void take_phrase(Scan *scan, PhraseProgress *progress) {
    const Phrase *phrase = progress->phrase;
    const PhraseProgress *before = phrase->gap_before == GAP_NONE ? NULL : progress - 1;
    if (scan->found[progress->diagnosis] || (before && !before->end))
        return;
    size_t start = phrase_start(scan, progress->length);
    uint64_t place = scan->window_place + start;
    bool tied = before && phrase->gap_before == GAP_SHORT;
    if ((before && place < before->end) || (tied && place - before->end > LONGEST_SHORT_GAP) ||
        starts_inside_word(scan, start) || (phrase->ends_line && !is_at_line_end(scan)))
        return;
    progress->start = tied ? before->start : place;
    progress->end = scan->window_place + scan->matched;
    if (phrase->ends_pattern)
        add_match(scan, progress);
}

// The hot loop. Returns the first phrase of the next match before `end`, or 0.
static uint32_t match_next(Scan *scan, size_t end) {
    uint32_t state = scan->state;
    uint64_t line = scan->line;
    uint32_t phrase = 0;
    size_t at = scan->matched;
    while (at < end && !phrase) {
        char byte = scan->window[at++];
        uint32_t next = matcher_step(&scan->matcher, state, byte);
        line += byte == '\n';
        phrase = matcher_first_phrase(&scan->matcher, next);
        if (phrase && matcher_skips(byte)) // the same match again
            phrase = 0;
        state = next;
    }
    scan->state = state;
    scan->line = line;
    scan->matched = at;
    return phrase;
}

static void match_up_to(Scan *scan, size_t end) {
    while (scan->matched < end)
        for (uint32_t number = match_next(scan, end); number;
             number = scan->matcher.next_phrase[number])
            take_phrase(scan, &scan->progress.items[number - 1]);
}

static void slide_window(Scan *scan) {
    match_up_to(scan, scan->filled - AHEAD);
    size_t dropped = reach_behind(scan);
    memmove(scan->window, scan->window + dropped, scan->filled - dropped);
    scan->window_place += dropped;
    scan->matched -= dropped;
    scan->filled -= dropped;
}

void scan_add(Scan *scan, const char *bytes, size_t size) {
    while (size) {
        if (scan->filled > WINDOW / 2)
            slide_window(scan);
        size_t taken = size < WINDOW / 2 ? size : WINDOW / 2;
        scan->filled += plain_text_copy(&scan->escape, scan->window + scan->filled, bytes, taken);
        bytes += taken;
        size -= taken;
    }
}

static bool is_hidden(const Scan *scan, const Diagnosis *diagnosis) {
    VEC_EACH (other, &scan->matches)
        if (strings_contain(other->diagnosis->hides, diagnosis->name))
            return true;
    return false;
}

ScanMatches scan_finish(Scan *scan) {
    match_up_to(scan, scan->filled);
    ScanMatches shown = {0};
    VEC_EACH (match, &scan->matches)
        if (!is_hidden(scan, match->diagnosis))
            VEC_PUSH(&shown, *match);
    begin_text(scan);
    return shown;
}
