/* The rule of --fold, on names as compilers and profilers write them. */
#include "names/fold.h"
#include "unit.h"

static const struct {
    const char *name, *folded;
} names[] = {
    {"", ""},
    {"std::vector<int>::push_back", "std::vector<$>::push_back"},
    {"std::map<int, std::pair<a<b>, c>>::find<char>", "std::map<$>::find<$>"},
    {"std::tuple<>", "std::tuple<$>"},
    {"std::operator<<<std::char_traits<char>>", "std::operator<<<$>"},
    {"std::operator<<char, traits<char>>", "std::operator<<$>"},
    {"std::basic_ostream<char>::operator<<", "std::basic_ostream<$>::operator<<"},
    {"std::operator>><char>", "std::operator>><$>"},
    {"std::operator<=><int>", "std::operator<=><$>"},
    {"std::operator==<int>", "std::operator==<$>"},
    {"less<void>::operator()<int &, int &>", "less<$>::operator()<$>"},
    {"unique_ptr<T>::operator->", "unique_ptr<$>::operator->"},
    {"call<&T::operator>, int>::run", "call<$>::run"},
    {"call<&T::operator<, int>::run", "call<$>::run"},
    {"f<auto (int) -> bool>::g", "f<$>::g"},
    {"cooperator<int>", "cooperator<$>"},
    {"<unnamed loop>", "<unnamed loop>"},
    {"<Vec<u8> as Drop>::drop", "<Vec<$> as Drop>::drop"},
    {"a < b > c", "a < b > c"},
    {"open<never", "open<never"},
    {"open<inner<int>", "open<inner<$>"},
    {"a<b>>c", "a<$>>c"},
    {"free 0x7fA0, 0x1", "free 0x$, 0x$"},
    {"a0x12 0x 0x12g 0x0x1", "a0x12 0x 0x12g 0x0x1"},
    {"ProfilerStep#12", "ProfilerStep#$"},
    {"shard/3/pass 7", "shard/$/pass 7"},
    {"/12/0x1f#3", "/$/0x$#$"},
    {"#12th /3_a # utf16", "#12th /3_a # utf16"},
};

START_TEST(names_lose_their_detail)
{
    buffer out = {.pool = memory};
    ck_assert(buffer_add_char(&out, 'x') && fold_add(&out, str_of(names[_i].name)));
    ck_assert_str_eq(out.bytes + 1, names[_i].folded);
}
END_TEST

START_TEST(brackets_that_never_close_take_linear_time)
{
    buffer name = {.pool = memory}, out = {.pool = memory};
    for (int i = 0; i < 400000; i++)
        buffer_add_str(&name, STR("a<"));
    ck_assert(fold_add(&out, buffer_str(&name)));
    ck_assert(str_equal(buffer_str(&out), buffer_str(&name)));
}
END_TEST

UNIT_MAIN("fold", {names_lose_their_detail, COUNT_OF(names)},
          {brackets_that_never_close_take_linear_time})
