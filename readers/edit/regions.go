package edit

import "slices"

// region is a range in the first version of a file, and the range that has taken its place in the latest.
type region struct {
	oldStart, oldEnd int
	newStart, newEnd int
}

// regions are in order, and no two of them touch.
type regions []region

// replace notes that an edit replaced the range from start to end of the latest
// version with one that is longer by growth. The regions that it touches become one.
func (s *regions) replace(start, end, growth int) {
	var before, after regions
	for _, existing := range *s {
		switch {
		case existing.newEnd < start:
			before = append(before, existing)
		case existing.newStart > end:
			existing.newStart += growth
			existing.newEnd += growth
			after = append(after, existing)
		default:
			start = min(start, existing.newStart)
			end = max(end, existing.newEnd)
		}
	}
	throughEnd := (*s)[:len(*s)-len(after)]
	merged := region{
		oldStart: start - before.growth(),
		oldEnd:   end - throughEnd.growth(),
		newStart: start,
		newEnd:   end + growth,
	}
	*s = slices.Concat(before, regions{merged}, after)
}

// growth is how much longer the regions have made the file. They must start with the file's first.
func (s regions) growth() int {
	if len(s) == 0 {
		return 0
	}
	last := s[len(s)-1]
	return last.newEnd - last.oldEnd
}

// within returns the regions that lie in outer, counted from its start.
func (s regions) within(outer region) regions {
	var inside regions
	for _, inner := range s {
		if inner.oldStart < outer.oldStart || inner.oldEnd > outer.oldEnd {
			continue
		}
		inside = append(inside, region{
			oldStart: inner.oldStart - outer.oldStart,
			oldEnd:   inner.oldEnd - outer.oldStart,
			newStart: inner.newStart - outer.newStart,
			newEnd:   inner.newEnd - outer.newStart,
		})
	}
	return inside
}
