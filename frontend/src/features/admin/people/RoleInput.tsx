import { Radio, type RadioGroupProps, Stack } from "@mantine/core";

export function RoleInput(props: Omit<RadioGroupProps, "children">) {
  return (
    <Radio.Group label="Role" {...props}>
      <Stack gap="xs" mt="xs">
        <Radio value="surgeon" label="Surgeon" description="Labels clips of operations." />
        <Radio value="physician" label="Physician" description="Adds and reads capsule studies." />
        <Radio value="admin" label="Admin" description="Does everything, in every project." />
      </Stack>
    </Radio.Group>
  );
}
