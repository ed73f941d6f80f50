from django.urls import path

from studies.api import orders as api
from studies.views import orders

urlpatterns = [
    path("collections/<int:pk>/orders/compare/", orders.compare_orders, name="compare-orders"),
    path("api/collections/<int:pk>/compare-orders/", api.compare_orders, name="api-compare-orders"),
]
