"""The default learner: the working end is the far end of whatever moves with the joints.

From the top: `learner` has `views`, a view has a `wardrobe`, and that has a `guise` for the hand and for each tool.
A guise keeps what `seeing` found in the frames, and `tracks` fits it. docs/models.md explains the steps.
"""
