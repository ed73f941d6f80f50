from studies.urls import portal, results

urlpatterns = [*portal.urlpatterns, *results.urlpatterns]
