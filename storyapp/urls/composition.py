from django.urls import path

from compute.composition.methods import all_methods
from compute.ideation.methods import all_methods as ideation_methods
from storyapp.api.base import api_file
from storyapp.api.stories import composition as api
from storyapp.services.stories.composition_jobs import order_models
from storyapp.services.stories.estimates import ideation_models
from storyapp.views.stories import composition, story

urlpatterns = [
    path("collections/<int:pk>/orders/", composition.compose, name="compose"),
    path("collections/<int:pk>/orders/training/", composition.training, name="training"),
    path("collections/<int:pk>/orders/weights.safetensors", composition.weights, name="weights"),
    path("stories/<int:pk>/", story.story_page, name="story"),
    path("stories/<int:pk>/flow/", story.measure, name="story-measure"),
    path(
        "api/composition-methods/",
        api.methods,
        {"registry": all_methods, "models": order_models},
        name="api-composition-methods",
    ),
    path(
        "api/ideation-methods/",
        api.methods,
        {"registry": ideation_methods, "models": ideation_models},
        name="api-ideation-methods",
    ),
    path(
        "api/collections/<int:pk>/weights.safetensors",
        api_file(composition.weights, "application/octet-stream", "Download the weights trained on it."),
        name="api-weights",
    ),
    path("api/collections/<int:pk>/compose/", api.compose, name="api-compose"),
    path("api/collections/<int:pk>/train/", api.train, name="api-train"),
    path("api/stories/<int:pk>/reorder/", api.reorder, name="api-reorder"),
    path("api/stories/<int:pk>/flow/", api.flow, name="api-flow"),
]
