/* The tokenizer. Blanks, commas, semicolons and parentheses separate words and mean nothing else.
 * An equals sign is a word by itself. */
#ifndef P2_WORDS_H
#define P2_WORDS_H

#include "level/span.h"

struct p2_words {
    struct p2_span word; /* the present one; empty at the end of the line or at a comment */
    struct p2_span rest;
};

/* Starts at the line's first word. */
struct p2_words p2_words_of(struct p2_span line);

/* Returns the present word, and moves to the next. */
struct p2_span p2_take_word(struct p2_words *words);

static inline bool p2_more_words(const struct p2_words *words)
{
    return words->word.at < words->word.end;
}

/* Moves past an equals sign, if that is the present word. */
bool p2_take_equals(struct p2_words *words);

/* True if the present word has an equals sign after it. */
bool p2_before_equals(const struct p2_words *words);

/* True if the word was meant as a number, whether or not it is one: "3", "-.5", "2cm", "nan". */
bool p2_looks_numeric(struct p2_span word);

/* Whether the next word is neither a number nor an option with a value. */
bool p2_at_name(const struct p2_words *words);

/* Moves past a run of such words, if any, and stores where it lies. Returns how many they are. */
size_t p2_take_numeric(struct p2_words *words, struct p2_span *run);

/* True if a comma stands between two digits, as a decimal comma would. */
bool p2_has_tight_comma(struct p2_span span);

#endif
