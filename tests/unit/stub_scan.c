#include "base/arena.h"
#include "facts/kernel_scan.h"
#include "support/sandbox.h"

TestSuite(stub_scan, .init = sandbox_enter, .fini = sandbox_leave);

#define GLOBAL "__attribute__((global))"
#define OFFER "template " GLOBAL " void k<int>(int *);"

static const char *const weak[] = {
    OFFER,
    "template void " GLOBAL " k<int>(int *);",
    "template void k<int>(int *) " GLOBAL ";",
    "template __attribute__((launch_bounds((128), f(1)))) __attribute__ (( used, global )) void "
    "k();",
    "template __declspec(__global__) void k<int>(int *);",
    "namespace n{template\n# 3 \"a;b.h\" 3 4\n " GLOBAL "\n# 9 \"k.cu\"\n void k<S{1}>();}",
    "template < > " GLOBAL " void k<int>(int *p) { *p = 1; }",
    "template /* ; */ // ;\n" GLOBAL " void k<';'>();",
    "int n = 1'000; char q = '\"', r = L'\\''; auto s = \"\\\\\"; " OFFER,
    "auto s = R\"x(\")\" \n)x\"; " OFFER,
    "#pragma it's\n" OFFER,
    "int not_extern\n;" OFFER,
    "extern " OFFER OFFER,
    "template class V<int>; template <> struct S<int> {}; " OFFER,
};

static const char *const not_weak[] = {
    "",
    "template",
    "template <class T> " GLOBAL " void k(T *p) { *p = 1; }",
    "template <template <class> class C> " GLOBAL " void k() {}",
    "template <class T, class = typename T::template U<int>> " GLOBAL " void k() {}",
    "template <int N = t.template f<1>() + p-> template g<2>()> " GLOBAL " void k() {}",
    "extern " OFFER,
    "extern\n# 1 \"a.h\" 3\n  /* */ " OFFER,
    "template <> " GLOBAL " void k<int>(int *p);",
    "template void f<int>(int global); " GLOBAL " void k() {}",
    "template __attribute__((aligned(global))) void f<int>(A<g((global))>);",
    "template <> struct S<int> { friend " GLOBAL " void k(); };",
    "my_template " GLOBAL " void k() {} templates " GLOBAL " void j() {}",
    "auto s = \"\\\"" OFFER "\";",
    "auto s = u8R\"(\n\"\n" OFFER "\n)\";",
    "/* \n" OFFER " */ // " OFFER,
    "#define A " OFFER,
};

static ScanInput text_input(const char *text) {
    return (ScanInput){.text = text, .size = strlen(text)};
}

static bool offers_kernel(const char *text, size_t size) {
    return kernel_scan((ScanInput){.text = text, .size = size}).count;
}

// The text is moved across the edge of the scanner's window, a byte at a time.
static void check_at_every_offset(const char *text, bool expected) {
    enum { WINDOW_SIZE = 64 << 10, REACH = 200 };
    cr_assert_eq(offers_kernel(text, strlen(text)), expected, "%s", text);
    char *padded = arena_alloc(WINDOW_SIZE + strlen(text) + REACH);
    memset(padded, '\n', WINDOW_SIZE + strlen(text) + REACH);
    memcpy(padded + WINDOW_SIZE, text, strlen(text) + 1); // the scanner reads a NUL as a space
    bool is_steady = true;
    for (size_t skipped = 0; skipped < REACH; skipped++)
        is_steady &= offers_kernel(padded + skipped,
                                   WINDOW_SIZE + strlen(text) + REACH - skipped) == expected;
    cr_assert(is_steady, "%s", text);
}

Test(stub_scan, finds_instantiations_and_specialisations) {
    for (size_t i = 0; i < COUNT_OF(weak); i++)
        check_at_every_offset(weak[i], true);
}

Test(stub_scan, passes_over_what_only_looks_like_one) {
    for (size_t i = 0; i < COUNT_OF(not_weak); i++)
        check_at_every_offset(not_weak[i], false);
}

Test(stub_scan, reads_past_a_nul_and_a_string_longer_than_its_window) {
    Buffer text = {0};
    buffer_add(&text, "\"\0", 2);
    for (int i = 0; i < 5000; i++)
        buffer_add_text(&text, OFFER);
    buffer_add_text(&text, "\";");
    cr_assert_not(offers_kernel(text.items, text.count));
    buffer_add_text(&text, OFFER);
    cr_assert(offers_kernel(text.items, text.count));
}

Test(stub_scan, macros_count_only_in_a_raw_source) {
    write_file("k.cu", "#define OFFER(T) template __global__ void k<T>();\n");
    cr_assert(kernel_scan((ScanInput){"k.cu", .is_raw = true}).count);
    cr_assert_not(kernel_scan((ScanInput){.path = "k.cu"}).count);
    cr_assert_not(kernel_scan((ScanInput){.path = "missing.ii"}).count);
}

Test(stub_scan, reads_each_kernels_name_and_arguments) {
    Kernels kernels = kernel_scan(text_input(
        "template <class T, int N = sizeof(T), T v = T{}> static " GLOBAL " void a(T *p) {}"
        "template <class T> " GLOBAL " auto b(T) noexcept(true) -> If<f<T>()> {}"
        "extern template " GLOBAL " void b(int);"
        "template " GLOBAL " void __attribute__((x(1))) n::c< V<int> , 3 >(int *);"
        "template <> " GLOBAL " void d<S{1}>() {}"));
    Buffer seen = {0};
    VEC_EACH (kernel, &kernels)
        buffer_format(&seen, "%d%s %s%s;", kernel->kind, kernel->is_static ? " static" : "",
                      kernel->name, kernel->arguments);
    cr_assert_str_eq(buffer_text(seen), "1 static a;1 b;0 b;2 c<V<int>,3>;3 d<S{1}>;");
}

static bool finds_use(const char *code) {
    ScanInput input = text_input(
        text_format("# 1 \"k.h\"\nint k(S); template <class T> " GLOBAL
                    " void k(T *) {} extern " OFFER OFFER "template <class T> static " GLOBAL
                    " void own() {} template <class T> " GLOBAL " void j() {} %s",
                    code));
    return kernel_scan_finds_use(input, kernel_scan(input));
}

Test(stub_scan, tells_a_use_from_a_declaration) {
    cr_assert_not(finds_use("void f() { own<int><<<1, 1>>>(); s.k(\"k\"); }"));
    Strings uses =
        STRINGS("k<<<1, 1>>>(p);", "k<long><<<1, 1>>>(0);", "void (*f)(int *) = k;", "g(j<int>);");
    VEC_EACH (use, &uses)
        cr_expect(finds_use(*use), "%s", *use);
}
