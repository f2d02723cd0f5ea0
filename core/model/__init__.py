"""A trained model as users meet it: training it, its folder, and assessing patients with it."""
