from studies.urls import judging, orders, portal, results

urlpatterns = [*portal.urlpatterns, *results.urlpatterns, *orders.urlpatterns, *judging.urlpatterns]
