package add

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem"
)

// storeSamples is store for a folder of samples. The new files go beside those and are
// named like them, so that the tool that made the folder finds them too.
func storeSamples(ctx context.Context, p *problem.Problem, all []*candidate, o Options) error {
	fresh, taken, layout := withStatus(all, Withheld), namesOf(p), p.Samples.Named
	for _, name := range p.Samples.Taken {
		if taken[nameKey(name)] == "" {
			taken[nameKey(name)] = "a file in " + filepath.Join(p.Dir, layout.Input.Prefix)
		}
	}
	if p.Samples.Numbered != nil && o.Name == "" && fresh[0].wanted == "" {
		layout = *p.Samples.Numbered
		number(fresh, p.Samples.Taken)
	} else if err := taken.assign(fresh, o, len(all) == 1); err != nil {
		return err
	}
	if err := writeSamples(ctx, p.Dir, layout, fresh); err != nil {
		return fmt.Errorf("cannot write to %s: %w", p.Dir, err)
	}
	for _, c := range fresh {
		c.markAdded(p.Dir, layout)
	}
	return nil
}

// number names the candidates by the numbers after the greatest that is taken, with as many digits.
func number(fresh []*candidate, taken []string) {
	last, width := 0, 0
	for _, name := range taken {
		if n, err := strconv.ParseUint(name, 10, 30); err == nil && int(n) >= last {
			last, width = int(n), len(name)
		}
	}
	for i, c := range fresh {
		c.Name = fmt.Sprintf("%0*d", width, last+1+i)
	}
}

// writeSamples has a stage for the inputs' folder and one for the answers', if they differ.
func writeSamples(ctx context.Context, dir string, layout problem.Layout, fresh []*candidate) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var stages []*fsutil.Stage
	for _, folder := range slices.Compact([]string{path.Dir(layout.Answer.Path("1")), path.Dir(layout.Input.Path("1"))}) {
		stage, err := fsutil.NewStageIn(root, folder, stagePrefix)
		if err != nil {
			return err
		}
		defer stage.Close()
		stages = append(stages, stage)
	}
	if err := stageTests(ctx, stages[len(stages)-1], stages[0], layout, fresh); err != nil {
		return err
	}
	return commit(stages, nil) // the answers come first, as an input is what makes a test
}
