import { Alert } from "@mantine/core";
import { notifications } from "@mantine/notifications";

/** Why a form was refused, shown in the form. */
export function Refusal({ error }: { error: Error | null }) {
  return error && <Alert color="red">{error.message}</Alert>;
}

/** The same for an action that has no form. */
export function notifyRefusal(error: Error) {
  notifications.show({ color: "red", message: error.message, autoClose: 8000 });
}
