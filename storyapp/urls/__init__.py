from storyapp.urls import composition, library, stories

urlpatterns = [*library.urlpatterns, *stories.urlpatterns, *composition.urlpatterns]
