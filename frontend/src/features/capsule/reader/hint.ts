import { notifications } from "@mantine/notifications";

export const hint = (message: string) =>
  notifications.show({
    id: message,
    message,
    color: "gray",
    position: "top-center",
    autoClose: 3000,
  });
