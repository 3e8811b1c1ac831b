#include "commands/doctor_findings.h"

#include "base/json.h"

static const char *const level_names[] = {"ok", "warning", "fault"};

void findings_ok(Findings *findings, const char *topic, const char *text) {
    VEC_PUSH(findings, (Finding){topic, LEVEL_OK, text, NULL});
}

void findings_warn(Findings *findings, const char *topic, const char *text, const char *remedy) {
    VEC_PUSH(findings, (Finding){topic, LEVEL_WARNING, text, remedy});
}

void findings_fault(Findings *findings, const char *topic, const char *text, const char *remedy) {
    VEC_PUSH(findings, (Finding){topic, LEVEL_FAULT, text, remedy});
}

size_t findings_count(Findings findings, Level level) {
    size_t count = 0;
    VEC_EACH (finding, &findings)
        count += finding->level == level;
    return count;
}

static void add_rows(Buffer *table, const char *topic, const char *label, const char *text) {
    Strings lines = text_split(text, "\r\n");
    for (size_t i = 0; i < lines.count; i++)
        buffer_format(table, "%-9s%-9s%s\n", i ? "" : topic, i ? "" : label, lines.items[i]);
}

static const char *counted(size_t count, const char *noun) {
    return count ? text_format("%zu %s%s", count, noun, count == 1 ? "" : "s")
                 : text_format("no %ss", noun);
}

const char *findings_text(Findings findings) {
    Buffer table = {0};
    const char *last_topic = NULL;
    VEC_EACH (finding, &findings) {
        const char *topic = text_equal(finding->topic, last_topic) ? "" : finding->topic;
        last_topic = finding->topic;
        add_rows(&table, topic,
                 finding->level == LEVEL_FAULT ? "FAULT" : level_names[finding->level],
                 finding->text);
        if (finding->remedy)
            add_rows(&table, "", "remedy", finding->remedy);
    }
    buffer_format(&table, "\n%s, %s\n", counted(findings_count(findings, LEVEL_FAULT), "fault"),
                  counted(findings_count(findings, LEVEL_WARNING), "warning"));
    return table.items;
}

const char *findings_json(Findings findings) {
    json_t *list = json_array();
    VEC_EACH (finding, &findings)
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:o}", "topic", finding->topic,
                                              "level", level_names[finding->level], "text",
                                              json_text(finding->text), "remedy",
                                              json_text(finding->remedy)));
    size_t faults = findings_count(findings, LEVEL_FAULT);
    json_t *report =
        json_pack("{s:b, s:I, s:I, s:o}", "ok", !faults, "faults", (json_int_t)faults, "warnings",
                  (json_int_t)findings_count(findings, LEVEL_WARNING), "findings", list);
    return text_format("%s\n", json_dumps(report, JSON_INDENT(2)));
}
