package icpc

// BAPCtools makes tests from a recipe, which judge does not follow.
const (
	recipeFile     = "generators/generators.yaml"
	generateAdvice = "to make any that " + recipeFile + " lists, run BAPCtools' `bt generate` in the package's folder"
)

// recipeSettings returns what BAPCtools would copy from generators.yaml to data/test_group.yaml.
// Until it has, the samples would be judged without their validators' arguments.
func (r *reader) recipeSettings() settings {
	var recipe struct {
		Root settings `yaml:"test_group.yaml"`
	}
	if r.CheckFile("data/test_group.yaml") == nil {
		return settings{}
	}
	if _, err := r.readYAML(recipeFile, &recipe, r.constants); err != nil {
		return settings{} // the file is no part of the format, so its faults are not the package's
	}
	return settings{OutputArgs: recipe.Root.OutputArgs, InputArgs: recipe.Root.InputArgs}
}
