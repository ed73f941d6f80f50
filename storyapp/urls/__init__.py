from storyapp.urls import library, stories

urlpatterns = [*library.urlpatterns, *stories.urlpatterns]
