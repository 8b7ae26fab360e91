name: liu
