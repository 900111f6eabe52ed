// Package notes keeps what Ambit's own agent has learned about a project, for its later conversations.
package notes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ambit/core/words"
	"ambit/native/files"
	"ambit/readers/doc"
	"ambit/readers/edit"
)

// Book is a text file with a note on each line, oldest first. A person may edit it.
type Book struct {
	File string
}

// All returns the notes.
func (b Book) All() ([]string, error) {
	data, err := files.Read(b.File)
	var all []string
	for line := range strings.Lines(string(doc.Decode(data))) {
		if note := strings.TrimSpace(line); note != "" {
			all = append(all, note)
		}
	}
	return all, err
}

// Add keeps a note, unless the book has it already. The caller masks it.
func (b Book) Add(note string) error {
	const maxLength = 500
	note = words.OneLine(note)
	if len(note) > maxLength {
		return fmt.Errorf("a note has at most %d characters", maxLength)
	}
	return b.change(func(data []byte) []byte {
		if edit.HasParagraph(data, note+"\n") {
			return data
		}
		return edit.AppendParagraph(data, note+"\n")
	})
}

// Remove takes notes out of the book.
func (b Book) Remove(notes ...string) error {
	return b.change(func(data []byte) []byte {
		return edit.RemoveLines(data, func(line string) bool { return slices.Contains(notes, strings.TrimSpace(line)) })
	})
}

func (b Book) change(change func([]byte) []byte) error {
	before, err := files.Read(b.File)
	if err != nil {
		return err
	}
	return files.Replace(b.File, before, append([]byte{}, change(before)...))
}

// ByWords returns up to limit of the notes that share words with a query, those that share most first.
func ByWords(notes []string, query string, limit int) []string {
	wanted := words.Split(query)
	scores := make([]float64, len(notes))
	for i, note := range notes {
		inNote := words.Split(note)
		for _, word := range wanted {
			if slices.ContainsFunc(inNote, func(other string) bool { return strings.HasPrefix(other, word) }) {
				scores[i]++
			}
		}
	}
	return best(notes, scores, limit)
}

// ByMeaning returns up to limit of the notes whose vectors are nearest to that of a query, the nearest first.
func ByMeaning(notes []string, vectors map[string][]float64, query string, limit int) []string {
	scores := make([]float64, len(notes))
	for i, note := range notes {
		scores[i] = cosine(vectors[note], vectors[query])
	}
	return best(notes, scores, limit)
}

func cosine(a, b []float64) float64 {
	var product, squaresOfA, squaresOfB float64
	for i := range min(len(a), len(b)) {
		product += a[i] * b[i]
		squaresOfA += a[i] * a[i]
		squaresOfB += b[i] * b[i]
	}
	return product / math.Sqrt(squaresOfA*squaresOfB)
}

// best returns up to limit of the notes whose scores are above zero, the highest first.
func best(notes []string, scores []float64, limit int) []string {
	var ranked []int
	for i, score := range scores {
		if score > 0 {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var found []string
	for _, i := range ranked[:min(len(ranked), limit)] {
		found = append(found, notes[i])
	}
	return found
}
